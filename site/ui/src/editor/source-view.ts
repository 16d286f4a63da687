import { indentWithTab } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment, EditorState, type Extension, Prec } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import type { Finding, Fix, Range } from "leadline";
import { render } from "preact";
import { prose } from "../components/Prose";
import { type Assistant, assist } from "./assist";
import { base, light, onLineChosen } from "./base";
import { extentOf } from "./positions";
import { setShaded, shaded } from "./shade";
import { visibleWhitespace } from "./whitespace";

export interface SourceEvents {
  /** With `continues`, it carries on the run of typing, or of deleting, that the last edit belonged to. */
  edit(name: string, text: string, continues: boolean): void;
  /** A paste that takes the place of the whole text, which may well be another kind of file. It comes before its edit. */
  pasteOver(name: string, pasted: string): void;
  chooseLine(name: string, line: number): void;
  fix(fix: Fix): void;
  assistant: Assistant;
}

export interface Source {
  /** Tells files of the same name in different workspaces apart. */
  workspace: string;
  name: string;
  text: string;
  readOnly: boolean;
}

const runs = ["input.type", "delete.backward", "delete.forward"];
const fromOutside = Annotation.define<boolean>();

/** An editor that shows one file at a time, and remembers the cursor of each. The history is its host's. */
export class SourceView {
  readonly #view: EditorView;
  readonly #events: SourceEvents;
  readonly #states = new Map<string, EditorState>();
  readonly #whitespace = new Compartment();
  #shown: Source | undefined;
  /** The kind of the last edit, for as long as the cursor stays where that left it. */
  #run: string | undefined;

  constructor(parent: HTMLElement, events: SourceEvents) {
    this.#events = events;
    this.#view = new EditorView({ parent });
  }

  show(source: Source, whitespace: boolean) {
    const view = this.#view;
    const previous = this.#shown;
    this.#shown = source;
    if (previous?.workspace !== source.workspace || previous.name !== source.name) {
      if (previous?.workspace === source.workspace) this.#states.set(previous.name, view.state);
      else this.#states.clear();
      const kept = this.#states.get(source.name);
      view.setState(kept ?? EditorState.create({ doc: source.text, extensions: this.#extensions(source) }));
      view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: "center" }) });
    }
    this.#replaceText(source.text);
    view.dispatch({ effects: this.#whitespace.reconfigure(whitespace ? visibleWhitespace : []) });
  }

  mark(findings: Finding[]) {
    const { state } = this.#view;
    const diagnostics = findings.map(
      (finding): Diagnostic => ({
        ...extentOf(state.doc, finding.cause),
        severity: finding.severity,
        message: finding.message,
        renderMessage() {
          const holder = document.createElement("span");
          render(prose(finding.message), holder);
          return holder;
        },
        // A suggestion is applied from its finding, where its effect is shown.
        actions: (finding.fix ? [finding.fix] : []).map((fix) => ({
          name: fix.title.replaceAll("`", ""),
          apply: () => this.#events.fix(fix),
        })),
      }),
    );
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }

  light(lines: number[]) {
    light(this.#view, lines);
  }

  /** The ranges are in the order of their starts. */
  shade(unreached: Range[]) {
    this.#view.dispatch({ effects: setShaded.of(unreached) });
  }

  focusLine(line: number) {
    const { doc } = this.#view.state;
    this.#view.dispatch({
      selection: { anchor: extentOf(doc, { line, column: 1, endLine: line, endColumn: 1 }).from },
    });
    this.#view.focus();
  }

  destroy() {
    this.#view.destroy();
  }

  /** Changes only the stretch that differs, and takes the cursor there, so that an undo or a fix is seen. */
  #replaceText(given: string) {
    const old = this.#view.state.doc.toString();
    const text = given.replace(/\r\n?/g, "\n");
    if (old === text) return;
    let head = 0;
    let tail = 0;
    const shortest = Math.min(old.length, text.length);
    while (head < shortest && old[head] === text[head]) head++;
    while (head + tail < shortest && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
    this.#view.dispatch({
      changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
      selection: { anchor: text.length - tail },
      scrollIntoView: true,
      annotations: fromOutside.of(true),
    });
  }

  #extensions({ name, readOnly }: Source): Extension {
    const events = this.#events;
    return [
      Prec.high(onLineChosen("Alt-Enter", (line) => events.chooseLine(name, line))),
      base(name),
      shaded,
      lintGutter(),
      lineNumbers(),
      highlightActiveLineGutter(),
      indentUnit.of("  "),
      keymap.of([...lintKeymap, indentWithTab]),
      this.#whitespace.of([]),
      EditorState.readOnly.of(readOnly),
      EditorView.contentAttributes.of({ "aria-describedby": "editor-keys" }),
      assist(name, events.assistant),
      EditorView.domEventHandlers({
        // Dropped files are the page's to open, and must not be typed into this one.
        drop: (event) => event.dataTransfer?.types.includes("Files"),
        paste(event, { state }) {
          const { from, to } = state.selection.main;
          const pasted = event.clipboardData?.getData("text/plain");
          if (pasted && !(state.sliceDoc(0, from) + state.sliceDoc(to)).trim()) events.pasteOver(name, pasted);
        },
      }),
      EditorView.updateListener.of(({ docChanged, selectionSet, transactions, state }) => {
        if (!docChanged && !selectionSet) return;
        const last = this.#run;
        this.#run = runs.find((run) => transactions.some((change) => change.isUserEvent(run)));
        if (docChanged && !transactions.some((change) => change.annotation(fromOutside))) {
          events.edit(name, state.doc.toString(), !!last && last === this.#run);
        }
      }),
      // With a selection, Escape has a command of its own, and CodeMirror then keeps the next Tab.
      EditorView.domEventObservers({
        keydown: ({ key }, view) => void (key === "Escape" && view.setTabFocusMode(10_000)),
      }),
    ];
  }
}

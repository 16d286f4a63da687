// Shades the branches of a template that no values reached.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Range } from "leadline";
import { extentOf } from "./positions";

export const setShaded = StateEffect.define<Range[]>();
const mark = Decoration.mark({ class: "unreached", attributes: { title: "No values reached this branch" } });

export const shaded = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const ranges = effects.findLast((effect) => effect.is(setShaded))?.value as Range[] | undefined;
    if (!ranges) return docChanged ? Decoration.none : marks;
    // Branches nest, and an else shares its action with the branch before it. Each stretch is shaded once.
    let done = 0;
    return Decoration.set(
      ranges.flatMap((range) => {
        const { from, to } = extentOf(newDoc, range);
        const start = Math.max(from, done);
        done = Math.max(done, to);
        return to > start ? [mark.range(start, to)] : [];
      }),
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

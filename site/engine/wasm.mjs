// Compiles wasm/engine into a file that is small to download. docs/performance.md gives the sizes.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

// Inlining makes a fifth of the download, so only the packages in which a check spends its time keep it.
const hotPackages = [
  "runtime",
  "internal/...",
  "math/...",
  "bytes",
  "compress/flate",
  "crypto/internal/fips140/bigmod",
  "crypto/internal/fips140/sha256",
  "golang.org/x/crypto/blowfish",
  "strings",
  "sync/...",
  "text/template/parse",
  "unicode/...",
  "leadline/core/internal/source/...",
  "leadline/core/internal/tmpl",
];

export function buildWasm(root, output, tags) {
  // The linker's own output stays, so that go can skip a link whose result is up to date.
  const linked = join(root, ".cache", "wasm", basename(output));
  const inlining = ["-gcflags=all=-l", ...hotPackages.map((pattern) => `-gcflags=${pattern}=`)];
  const flags = ["-trimpath", "-buildvcs=false", "-ldflags=-s -w", `-tags=${tags}`, ...inlining];
  execFileSync("go", ["build", ...flags, "-o", linked, "./wasm/engine"], {
    cwd: root,
    env: { ...process.env, GOOS: "js", GOARCH: "wasm" },
    stdio: "inherit",
  });
  writeFileSync(output, joinSegments(readFileSync(linked)));
}

const DATA_SECTION = 11;
const I32_CONST = 0x41;
const END = 0x0b;

/**
 * Go's linker cuts the data at each short run of zeros, into 100,000 segments. Their headers compress worse than the
 * zeros that they save, and take time to load.
 */
function joinSegments(module) {
  const reader = { bytes: module, at: 8 };
  while (reader.at < module.length) {
    const start = reader.at++;
    const size = readNumber(reader);
    const end = reader.at + size;
    if (module[start] === DATA_SECTION) {
      const section = writeSegments(readSegments(reader));
      const header = Buffer.from([DATA_SECTION, ...number(section.length)]);
      return Buffer.concat([module.subarray(0, start), header, section, module.subarray(end)]);
    }
    reader.at = end;
  }
  throw new Error("the wasm has no data section");
}

function readSegments(reader) {
  const expect = (byte) => {
    if (reader.bytes[reader.at++] !== byte) throw new Error("the wasm's data is not laid out as Go's linker used to");
  };
  return Array.from({ length: readNumber(reader) }, () => {
    expect(0);
    expect(I32_CONST);
    const address = readNumber(reader);
    expect(END);
    const size = readNumber(reader);
    reader.at += size;
    return { address, bytes: reader.bytes.subarray(reader.at - size, reader.at) };
  });
}

function writeSegments(segments) {
  const longestGap = 1024;
  const runs = [];
  for (const { address, bytes } of segments.sort((a, b) => a.address - b.address)) {
    if (!runs.length || address - runs.at(-1).end > longestGap) runs.push({ address, end: address, parts: [] });
    const run = runs.at(-1);
    run.parts.push(Buffer.alloc(address - run.end), bytes);
    run.end = address + bytes.length;
  }
  const header = ({ address, end }) => Buffer.from([0, I32_CONST, ...number(address), END, ...number(end - address)]);
  return Buffer.concat([Buffer.from(number(runs.length)), ...runs.flatMap((run) => [header(run), ...run.parts])]);
}

/** Reads a LEB128 number that is not negative. */
function readNumber(reader) {
  for (let value = 0, scale = 1; ; scale *= 128) {
    const byte = reader.bytes[reader.at++];
    value += (byte & 127) * scale;
    if (byte < 128) return value;
  }
}

/** Writes LEB128 in a form that reads the same signed and unsigned. */
function number(value) {
  return value < 64 ? [value] : [(value & 127) | 128, ...number(value >>> 7)];
}

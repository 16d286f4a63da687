/** The sizes of the wasm builds in bytes, set by vite.config.ts. A server that compresses them does not say. */
declare const WASM_SIZES: Record<import("leadline").Build, number>;

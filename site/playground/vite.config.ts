import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

const here = import.meta.dirname;
const dist = join(here, "..", "..", "dist");
const sizeOf = (build: string) => statSync(join(dist, "npm", `${build}.wasm`)).size;
const engineSize = sizeOf("engine");
const kustomize = gzipSync(readFileSync(join(dist, "npm", "kustomize.wasm")));

/** Where the relay is, if it is not beside the page. */
const relay = process.env.LEADLINE_RELAY;

/** Adds the Content-Security-Policy, which a static host cannot be counted on to send. */
function policy(): Plugin {
  const rules = [
    "default-src 'none'",
    "script-src 'self' 'wasm-unsafe-eval'",
    "style-src 'self'",
    "img-src 'self' data:",
    "worker-src 'self'",
    `connect-src 'self'${relay ? ` ${new URL(relay).origin}` : ""}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const tags = [
    `<meta http-equiv="Content-Security-Policy" content="${rules.join("; ")}" />`,
    `<meta name="leadline-relay" content="${relay ? new URL(relay).href : "./"}" />`,
  ];
  return {
    name: "policy",
    apply: "build",
    transformIndexHtml: (html) => html.replace(/<meta charset.*>/, (charset) => [charset, ...tags].join("\n    ")),
  };
}

/** Stores the second wasm gzipped, since it is larger than the 25 MiB that some hosts allow a file. */
function packKustomize(): Plugin {
  const assetFileNames = ({ names }: { names: string[] }) =>
    `assets/[name]-[hash][extname]${names[0] === "kustomize.wasm" ? ".gz" : ""}`;
  return {
    name: "pack-kustomize",
    config: () => ({ build: { rolldownOptions: { output: { assetFileNames } } } }),
    generateBundle(_, bundle) {
      for (const file of Object.values(bundle))
        if (file.type === "asset" && file.fileName.endsWith(".wasm.gz")) file.source = kustomize;
    },
  };
}

/** Puts NAME.wasm.br beside each wasm, for a host that can send it in that one's place. */
function brotli(): Plugin {
  // The two higher qualities take minutes.
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
  return {
    name: "brotli",
    async generateBundle(_, bundle) {
      const packing = Object.values(bundle).map(async (file) => {
        if (file.type !== "asset" || !file.names[0]?.endsWith(".wasm")) return;
        const source = await promisify(brotliCompress)(readFileSync(join(dist, "npm", file.names[0])), { params });
        this.emitFile({ type: "asset", fileName: file.fileName.replace(/(\.gz)?$/, ".br"), source });
      });
      await Promise.all(packing);
    },
  };
}

/** Writes the service worker. A new version waits until the old one's tabs are closed, since they may load its files. */
const offline = VitePWA({
  filename: "service-worker.js",
  manifest: false,
  injectRegister: false,
  workbox: {
    globPatterns: ["index.html", "assets/*"],
    globIgnores: ["**/*.wasm.gz", "**/*.wasm.br"],
    maximumFileSizeToCacheInBytes: engineSize,
    inlineWorkboxRuntime: true,
    clientsClaim: true,
    // The page itself comes from the network where there is one, so that it can read the newest links.
    directoryIndex: null,
    navigateFallback: null,
    runtimeCaching: [
      {
        urlPattern: /\/(\?.*|#.*)?$/,
        handler: "NetworkOnly",
        options: { precacheFallback: { fallbackURL: "index.html" } },
      },
      {
        urlPattern: /\.wasm\.gz$/,
        handler: "CacheFirst",
        options: { cacheName: "kustomize", expiration: { maxEntries: 1 } },
      },
    ],
  },
});

export default defineConfig({
  root: here,
  base: "./",
  plugins: [policy(), packKustomize(), brotli(), offline],
  // The page is built on the npm package as it is published.
  resolve: { alias: { leadline: join(dist, "npm", "index.js") } },
  define: { WASM_SIZES: JSON.stringify({ engine: engineSize, kustomize: sizeOf("kustomize") }) },
  server: { fs: { allow: [join(here, "..", "..")] } },
  worker: { format: "es" },
  build: {
    outDir: join(dist, "site"),
    emptyOutDir: true,
    // The first versions with light-dark() and :has().
    target: ["chrome123", "firefox121", "safari17.5"],
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rolldownOptions: { checks: { pluginTimings: false } },
  },
});

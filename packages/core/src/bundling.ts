/**
 * Threads, WebAssembly and native addons are loaded by their paths beside our modules. A bundler moves the modules, and
 * the program would then fail on some later input, with an error that hides the cause.
 */
export function checkNotMoved(): void {
  // In a bundle this is the bundle's own URL, or undefined, unless our plugin has replaced it.
  if (/\/(dist|src)\/bundling\.[jt]s(\?|$)/.test(import.meta.url)) return;
  throw new Error(
    "duckomics was bundled without the files that it loads by path: its worker threads, WebAssembly and native addons. " +
      'Add duckomicsPlugin() from "duckomics/esbuild" to esbuild\'s plugins, or leave duckomics out of the bundle with --packages=external.',
  );
}

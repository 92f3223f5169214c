// The child process of `timeIsolated`.
const [url, name, args] = process.argv.slice(2);
const work = (await import(url))[name];
const start = performance.now();
const result = await work(...JSON.parse(args));
console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, result }));

export {};

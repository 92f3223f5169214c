import { randomGamma, randomLcg, randomLogNormal, randomPoisson } from "d3-random";

/** Negative binomial counts of four groups in three batches. Group "d" is absent from a batch, and some cells have no label. */
export function simulate(genes: number, cells: number, seed = 1) {
  const random = randomLcg(seed);
  const [logNormal, gamma, poisson] = [
    randomLogNormal.source(random),
    randomGamma.source(random),
    randomPoisson.source(random),
  ];
  const batch = Array.from({ length: cells }, () => Math.floor(3 * random() ** 1.3));
  const codes = batch.map((block) => Math.floor((block === 2 ? 3 : 4) * random()));
  const depths = codes.map(logNormal(0, 0.3));
  const counts = Array.from({ length: genes }, (_, gene) => {
    const mean = gene === 3 ? 0 : logNormal(-0.3, 1.5)();
    const changes = [0, 1, 2, 3].map(() => (random() < 0.1 ? logNormal(0, 1.2)() : 1));
    const noise = gamma(4, 0.25);
    return codes.map((code, cell) => poisson(mean * changes[code] * depths[cell] * noise())());
  });
  return {
    counts,
    names: counts.map((_, gene) => `g${gene}`),
    label: codes.map((code, cell) => (cell % 29 === 7 ? null : "abcd"[code])),
    batch,
  };
}

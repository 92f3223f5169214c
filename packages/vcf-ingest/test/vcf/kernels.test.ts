// The kernels read the commonest values, and must leave all others to the general readers.
import fc from "fast-check";
import { expect, it } from "vitest";
import { useConverter, vcf, withInfo } from "./support/files.js";
import { expectedRows } from "./support/reference.js";

const { convert } = useConverter();
/** Enough for the kernels to be used. */
const samples = Array.from({ length: 12 }, (_, i) => `S${i}`);
const record = (calls: string[], format = "GT:AD:DP") => `chr1 1 . A C . . . ${format} ${calls.join(" ")}`;
const withCall = (call: string, place: number) =>
  vcf([record(samples.map((_, i) => (i === place ? call : "0/1:1,2:3")))], { samples });

const mostly = <T>(usual: fc.Arbitrary<T>, ...rare: T[]) =>
  fc.oneof({ arbitrary: usual, weight: 30 }, fc.constantFrom(...rare));
const digits = (max: number) => fc.stringMatching(new RegExp(`^[0-9]{1,${max}}$`));

it("reads the samples as a plain reading does, in both forms", async () => {
  const integer = mostly(fc.oneof(digits(4), digits(9), fc.constant(".")), "-3", "2147483647", "+4");
  const call = fc
    .tuple(
      mostly(fc.constantFrom("0/0", "0|1", "./.", ".", "1", "10"), "0/10", "0/1/1", "é", ""),
      mostly(fc.array(integer, { minLength: 1, maxLength: 4 }).map(String), "", `${"1,".repeat(2000)}1`),
      mostly(integer, ""),
      mostly(fc.constant(3), 0, 1, 2),
    )
    .map(([gt, ad, dp, count]) => [gt, ad, dp].slice(0, count).join(":"));
  const calls = fc.array(call, { minLength: samples.length - 1, maxLength: samples.length - 1 });
  const records = fc.sample(calls, { seed: 1, numRuns: 150 }).map((some) => record([...some, "1|1:5,6:7"]));
  const text = vcf(records, { samples });
  for (const options of [{}, { tidyFormat: true, rowGroupSize: 500 }]) {
    const { rows, columns } = await convert(text, options);
    expect(rows).toEqual(expectedRows(text, columns, samples));
  }
  const chosen = await convert(text, { samples: ["S3", "S11"], columns: ["FORMAT_GT", "FORMAT_AD"] });
  expect(chosen.rows).toEqual(expectedRows(text, chosen.columns, samples));
});

it.each([
  ["0/1:1,2:3000000000", "int64", 3e9],
  ["0/1:1,2:3.5", "float64", 3.5],
  ["0/1:1,2:3,4", "int32[]", [3, 4]],
  ["0/1:1,2:.x", "string", ".x"],
])("widens a column for the call %s", async (call, type, value) => {
  const { types, column } = await convert(withCall(call, 5), { tidyFormat: true });
  expect([types.FORMAT_DP, column("FORMAT_DP")[5]]).toEqual([type, value]);
});

it.each([
  ["0/1:1,2:3:4", /the sample "S11" has more values/],
  ["0/1 0/1", /more columns than the 21/],
  ["0/1:1\u0001", /control character/],
])("refuses the last call %j", async (call, message) => {
  await expect(convert(withCall(call, 11))).rejects.toThrow(message);
});

it("refuses a record that lacks samples, and does not take them from the next line", async () => {
  const text = vcf([record(Array(7).fill("0/1")), record(Array(12).fill("0/1"))], { samples });
  await expect(convert(text)).rejects.toThrow(/only 16 of the 21/);
});

it("gives INFO's numbers the values that JavaScript does", async () => {
  const signed = (text: fc.Arbitrary<string>) =>
    fc.tuple(fc.constantFrom("", "-"), text).map((parts) => parts.join(""));
  const decimal = fc.tuple(digits(6), digits(6)).map((parts) => parts.join("."));
  const numbers = fc.tuple(
    signed(digits(9)),
    signed(mostly(fc.oneof(decimal, digits(9)), "0.0", "5.", ".5", "1e-05", "1.5e3")),
  );
  const pairs = fc.sample(numbers, { seed: 2, numRuns: 3000 });
  const { column } = await convert(withInfo(pairs.map(([whole, any]) => `DP=${whole};MQ=${any}`)));
  expect(column("INFO_DP")).toEqual(pairs.map(([whole]) => Number(whole) + 0));
  expect((column("INFO_MQ") as number[]).map(Math.fround)).toEqual(
    pairs.map(([, any]) => Math.fround(Number(any))),
  );
});

it("keeps INFO's numbers in order among repeats, lists and gaps, in any row groups", async () => {
  const usual = fc.oneof(
    digits(3).map((n) => `DP=${Number(n)};AF=0.${n}1`),
    fc.constantFrom(".", "AF=1", "DP=."),
  );
  const info = mostly(
    usual,
    "AF=0.5;AF=0.5",
    "AF=0.5;DP=1;AF=0.25",
    "AF=0.5,0.25",
    "AF=1e-05;AF=2",
    "DP=7;DP=7",
  );
  const text = withInfo(fc.sample(info, { seed: 3, numRuns: 2000 }));
  for (const rowGroupSize of [undefined, 700]) {
    const { rows, columns } = await convert(text, { rowGroupSize });
    expect(rows).toEqual(expectedRows(text, columns, []));
  }
});

it("tells a thousand INFO tags apart, however alike their names", async () => {
  const names = Array.from({ length: 1100 }, (_, i) => `${"x".repeat(i % 20)}${Math.floor(i / 20)}`);
  const entries = names.map((name, i) => `${name}=${i}`);
  const tags = names.map((name) => `INFO ${name} 1 Integer`);
  const { column } = await convert(withInfo([entries.join(";"), entries.toReversed().join(";;")], { tags }));
  expect(names.map((name) => column(`INFO_${name}`))).toEqual(names.map((_, i) => [i, i]));
});

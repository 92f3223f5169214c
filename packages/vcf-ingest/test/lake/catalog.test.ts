import { resolve } from "node:path";
import { expect, it } from "vitest";
import { parseCatalog } from "../../src/lake/catalog.js";

it.each([
  ["a b.ducklake", { address: resolve("a b.ducklake") }],
  ["ducklake:sqlite:c.db", { address: `sqlite:${resolve("c.db")}`, extension: "sqlite_scanner" }],
  [
    "postgres:dbname=x password = 'it\\'s 1' host=h",
    { address: "postgres:dbname='x' host='h'", password: "it's 1" },
  ],
  [
    "postgresql://me:p%40ss@h:5/x?sslmode=require",
    { address: "postgres:host='h' port='5' user='me' dbname='x' sslmode='require'", password: "p@ss" },
  ],
  ["postgres://h/x?password=s", { address: "postgres:host='h' dbname='x'", password: "s" }],
])("reads the catalog %s, with the password kept apart", (text, expected) => {
  expect(parseCatalog(text)).toMatchObject(expected);
});

it.each([
  "postgresql://me:12/hunter2@h/x",
  "postgres:dbname=x password=my hunter2",
  "mysql:password=hunter2",
  "dbname=x password=hunter2",
])("refuses %s without repeating it", (text) => {
  expect(() => parseCatalog(text)).toThrow(/^(?!.*hunter2).*cannot be read/);
});

// How a frame's row type follows its verbs. A frame whose columns are not known to the compiler stays open.
import type { Column, Literal, NumberArray } from "../engine/index.js";
import type { Operation, TypeOf } from "../operations/operation.js";
import type { SqlExpression } from "../verbs/sql-step.js";

/** The row of a frame whose columns the compiler does not know. */
// biome-ignore lint/suspicious/noExplicitAny: with `unknown`, no row function on such a frame would compile.
export type AnyRow = any;

export type Flat<T> = { [Name in keyof T]: T[Name] } & {};

/** `Result`, if the columns of `Row` are known. */
export type Shaped<Row, Result> = string extends keyof Row
  ? AnyRow
  : string extends keyof Result
    ? AnyRow
    : Flat<Result>;

export type NameOf<Row> = keyof Row & string;

/** A value as a row function sees it, with undefined where rows have null. */
export type Seen<Value> = 0 extends 1 & Value
  ? Value
  : Value extends null
    ? undefined
    : Value extends Date | Uint8Array
      ? Value
      : Value extends object
        ? { [Key in keyof Value]: Seen<Value[Key]> }
        : Value;

/** A value as it comes back from a column. */
export type Stored<Value> = 0 extends 1 & Value
  ? Value
  : Value extends undefined
    ? null
    : Value extends Date | Uint8Array
      ? Value
      : Value extends bigint
        ? number | bigint
        : Value extends object
          ? { -readonly [Key in keyof Value]: Stored<Value[Key]> }
          : Value;

export type RowView<Row> = string extends keyof Row
  ? AnyRow
  : { readonly [Name in keyof Row]: Seen<Row[Name]> };

export type Resolved<Row, Value> =
  Value extends TypeOf<infer Name, infer AsList>
    ? AsList extends true
      ? Row[Name & keyof Row][]
      : Row[Name & keyof Row] | null
    : Value;

/** Parameters as a row function sees them: an aggregate or window function is its value for the row. */
export type ParameterView<Row, Parameters> = {
  readonly [Name in keyof Parameters]: Parameters[Name] extends Operation<
    Operation["kind"],
    string,
    infer Value
  >
    ? number extends Value
      ? number
      : NonNullable<Resolved<Row, Value>>
    : Parameters[Name];
};

export type RowFunction<Row, Parameters = object, Result = unknown> = (
  row: RowView<Row>,
  parameters: ParameterView<Row, Parameters>,
) => Result;

/** What `mutate` takes for each column. */
export type ColumnDefinitions<Row, Parameters> = Record<
  string,
  | RowFunction<Row, Parameters>
  | Operation<Operation["kind"], NameOf<Row>>
  | SqlExpression
  | Exclude<Literal, readonly Literal[] | Uint8Array>
>;

/** A group as a custom aggregate sees it: each column's values, in row order. */
export type GroupView<Row> = string extends keyof Row
  ? AnyRow
  : { readonly [Name in keyof Row]: Seen<Row[Name]>[] };

/** What `summarize` takes for each column. */
export type SummaryDefinitions<Row, Parameters> = Record<
  string,
  | Operation<"aggregate", NameOf<Row>>
  | ((group: GroupView<Row>, parameters: Parameters) => unknown)
  | SqlExpression
>;

export type Defined<Row, Definitions> = {
  [Name in keyof Definitions]: Definitions[Name] extends Operation<Operation["kind"], string, infer Value>
    ? Resolved<Row, Value>
    : Definitions[Name] extends (...args: never[]) => infer Result
      ? Stored<Result>
      : Definitions[Name] extends SqlExpression
        ? AnyRow
        : Stored<Definitions[Name]>;
};

export type Mutated<Row, Definitions> = Shaped<Row, Omit<Row, keyof Definitions> & Defined<Row, Definitions>>;

export type Summarized<Row, Keys extends keyof Row, Definitions> = Shaped<
  Row,
  Pick<Row, Keys> & Defined<Row, Definitions>
>;

export type Renamed<Row, Renames> = Shaped<
  Row,
  { [Name in keyof Row as Name extends keyof Renames ? Renames[Name] & string : Name]: Row[Name] }
>;

export type OrMissing<Row, IsOptional> = {
  [Name in keyof Row]: IsOptional extends true ? Row[Name] | null : Row[Name];
};

export type LeftKeys<Left, Right, By> = By extends string
  ? By
  : By extends readonly (infer Name)[]
    ? Name
    : By extends object
      ? keyof By
      : keyof Left & keyof Right;
export type RightKeys<Left, Right, By> = By extends string | readonly unknown[] | undefined
  ? LeftKeys<Left, Right, By>
  : By[keyof By];
export type Suffixed<Row, Clashes, Suffix extends string> = {
  [Name in keyof Row as Name extends Clashes ? `${Name & string}${Suffix}` : Name]: Row[Name];
};

export type Joined<
  Left,
  Right,
  By,
  Kind,
  Suffix extends readonly [string, string],
  Keys = LeftKeys<Left, Right, By>,
  Rest = Omit<Right, RightKeys<Left, Right, By> & string>,
> = Shaped<
  Left & Right,
  Pick<Left, Keys & keyof Left> &
    Suffixed<
      OrMissing<Omit<Left, Keys & string>, Kind extends "right" | "full" ? true : false>,
      keyof Rest,
      Suffix[0]
    > &
    Suffixed<OrMissing<Rest, Kind extends "left" | "full" ? true : false>, keyof Left, Suffix[1]>
>;

export type Stacked<A, B> = Shaped<
  A & B,
  {
    [Name in keyof A | keyof B]:
      | (Name extends keyof A ? A[Name] : null)
      | (Name extends keyof B ? B[Name] : null);
  }
>;

export type Unnested<Row, Names> = Shaped<
  Row,
  {
    [Name in keyof Row]: Name extends Names
      ? NonNullable<Row[Name]> extends readonly (infer Item)[]
        ? Item | null
        : never
      : Row[Name];
  }
>;

/** The row of a frame made from columns. */
export type RowOfColumns<Columns> = Shaped<
  Columns,
  {
    -readonly [Name in keyof Columns]: Columns[Name] extends Column
      ? AnyRow
      : Columns[Name] extends ArrayLike<infer Value>
        ? Stored<Value>
        : never;
  }
>;

export type RowOfRows<Row> = Shaped<Row, { -readonly [Name in keyof Row]-?: Stored<Row[Name]> }>;

/** Numbers come in typed arrays, and all else in arrays. */
export type ColumnsOf<Row> = string extends keyof Row
  ? Record<string, AnyRow>
  : { [Name in keyof Row]: NonNullable<Row[Name]> extends number ? NumberArray : Row[Name][] };

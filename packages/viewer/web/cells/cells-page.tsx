import { range } from "d3";
import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { type Axes, type Field, MAX_LASSO_CORNERS, type Overview } from "../../src/protocol.js";
import { useAnswer } from "../api.js";
import { categoryColumns, nameOf, usualGrouping } from "../format.js";
import type { PageProps } from "../view.js";
import { Choice, SavePicture, Switch } from "../widgets/controls.js";
import { FieldPicker } from "../widgets/field-picker.js";
import { Empty, Status } from "../widgets/status.js";
import { useSize } from "../widgets/use-size.js";
import { useTissue } from "./layers.js";
import { cloudOf, type Point } from "./layout.js";
import { Legend } from "./legend.js";
import { type SavePlot, Scatter } from "./scatter.js";
import { SelectionPanel } from "./selection-panel.js";
import { useValues } from "./use-values.js";

type Cells = NonNullable<Overview["cells"]>;

export function CellsPage(props: PageProps): VNode {
  const { cells, advice } = props.overview;
  if (cells?.embeddings.length) return <CellMap {...props} cells={cells} />;
  return (
    <Empty title="There is no map of cells to draw yet">
      {advice && <pre>{advice}</pre>}
      {cells && <p>The pages Genes and Tables work without one.</p>}
    </Empty>
  );
}

function usualAxes({ embeddings }: Cells): Axes {
  const [{ name }] = [
    ...embeddings.filter(({ isSpatial }) => isSpatial),
    ...[/umap/i, /t.?sne/i, /./].flatMap((pattern) => embeddings.filter((each) => pattern.test(each.name))),
  ];
  return { embedding: name, x: 0, y: 1 };
}

function CellMap(props: PageProps & { cells: Cells }): VNode {
  const { overview, cells, view, go } = props;
  const { revision } = overview;
  const { selection } = view;
  const columns = cells.annotations.filter(({ kind }) => kind !== "text").map(({ name }) => name);
  const grouping = usualGrouping(overview);
  // An undo can take away the column that the address names.
  const isKnown = (field: Field): boolean => "gene" in field || columns.includes(field.column);
  const field =
    view.colour && isKnown(view.colour)
      ? view.colour
      : grouping === undefined
        ? undefined
        : { column: grouping };
  const axes = view.axes ?? usualAxes(cells);
  const isSpatial = cells.embeddings.some((each) => each.name === axes.embedding && each.isSpatial);

  const points = useAnswer("points", axes, revision);
  const cloud = useMemo(() => points.latest && cloudOf(points.latest, isSpatial), [points.latest]);
  const [colour, colourTasks] = useValues(field, overview);
  const [split, splitTasks] = useValues(
    view.split === undefined ? undefined : { column: view.split },
    overview,
  );
  const selected = useAnswer("selected", selection, revision);
  const [tissue, tissueTask] = useTissue(isSpatial && !view.hideImage ? cells.imageScale : undefined);
  const [box, size] = useSize();
  const [isLasso, setLasso] = useState(false);
  const saver = useRef<SavePlot>(null);

  const onLasso = (drawn: Point[], panel: string | undefined): void => {
    const step = Math.ceil(drawn.length / MAX_LASSO_CORNERS);
    const corners = drawn
      .filter((_, i) => i % step === 0)
      .map((at) => at.map((value) => Number(value.toPrecision(6))) as Point);
    const within =
      view.split === undefined || panel === undefined
        ? undefined
        : { kind: "categories" as const, column: view.split, names: [panel] };
    go({ selection: { kind: "lasso", axes, corners, within } });
  };
  const isOutlined = selection?.kind === "lasso" && JSON.stringify(selection.axes) === JSON.stringify(axes);
  const dimensions = range(
    1,
    1 + (cells.embeddings.find(({ name }) => name === axes.embedding)?.dimensions ?? 0),
  ).map(String);
  const setAxes = (changes: Partial<Axes>): void => go({ axes: { ...axes, ...changes }, zoom: undefined });
  const dimension = (axis: "x" | "y", label: string): VNode => (
    <Choice
      label={label}
      options={dimensions}
      value={String(axes[axis] + 1)}
      onChange={(text) => setAxes({ [axis]: Number(text) - 1 })}
    />
  );
  const title = colour ? `${axes.embedding} by ${nameOf(colour.field)}` : axes.embedding;
  return (
    <main class="cells">
      <aside aria-label="Picture">
        <FieldPicker
          label="Colour by"
          columns={columns}
          field={field}
          onChange={(next) => go({ colour: next })}
        />
        <fieldset>
          <legend>Layout</legend>
          <Choice
            label="Embedding"
            options={cells.embeddings.map(({ name }) => name)}
            value={axes.embedding}
            onChange={(embedding) => setAxes({ embedding, x: 0, y: 1 })}
          />
          {dimensions.length > 2 && (
            <div class="pair">
              {dimension("x", "Across")}
              {dimension("y", "Up")}
            </div>
          )}
          <Choice
            label="Split by"
            none="Nothing"
            options={categoryColumns(overview)}
            value={view.split}
            onChange={(next) => go({ split: next })}
          />
          <Switch label="Labels" isOn={!view.hideLabels} onChange={(isOn) => go({ hideLabels: !isOn })} />
          {isSpatial && cells.imageScale !== undefined && (
            <Switch
              label="Tissue image"
              isOn={!view.hideImage}
              onChange={(isOn) => go({ hideImage: !isOn })}
            />
          )}
        </fieldset>
        {field && !colour?.names && (
          <button type="button" onClick={() => go({ page: "genes", violin: field })}>
            {`Violin plot of ${nameOf(field)}`}
          </button>
        )}
      </aside>
      <section class="stage" aria-label="Map">
        <div class="bar">
          <h2>{title}</h2>
          <span class="buttons">
            <button type="button" aria-pressed={!isLasso} onClick={() => setLasso(false)}>
              Pan
            </button>
            <button type="button" aria-pressed={isLasso} onClick={() => setLasso(true)}>
              Lasso
            </button>
            <button type="button" onClick={() => go({ zoom: undefined }, { replace: true })}>
              Fit
            </button>
          </span>
          <SavePicture save={(format) => saver.current?.(title, format)} />
        </div>
        <div ref={box} class="plot">
          {cloud && size && (colour || !colourTasks.some(({ isLoading }) => isLoading)) && (
            <Scatter
              {...{ size, cloud, tissue, isLasso, saver, onLasso }}
              colour={colour?.values.length === cells.count ? colour : undefined}
              split={split?.values.length === cells.count ? split : undefined}
              selected={selected.latest}
              hasLabels={!view.hideLabels}
              outline={
                isOutlined ? { corners: selection.corners, panel: selection.within?.names[0] } : undefined
              }
              zoom={view.zoom}
              onZoom={(zoom) => go({ zoom }, { replace: true })}
            />
          )}
          <Status tasks={[points, ...colourTasks, ...splitTasks, selected, tissueTask]} />
        </div>
      </section>
      <aside aria-label="Legend and selection" class="right">
        {colour && (
          <Legend colour={colour} selection={selection} onSelect={(next) => go({ selection: next })} />
        )}
        <SelectionPanel {...props} selected={selected.value} />
      </aside>
    </main>
  );
}

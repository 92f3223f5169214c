import { join } from "node:path";
import { REPOSITORY } from "@duckomics/testing/peers";
import { Application, type DeclarationReflection, KindRouter, ReflectionKind } from "typedoc";

/**
 * Has typedoc write the reference of every package into `folder`. Gives a Markdown index of its functions and classes,
 * through which the site's search finds them. A warning from typedoc is an error.
 */
export async function writeApiReference(folder: string): Promise<string> {
  const app = await Application.bootstrap({
    name: "duckomics",
    entryPoints: [join(REPOSITORY, "packages", "*")],
    entryPointStrategy: "packages",
    // The build has checked the types already.
    packageOptions: {
      skipErrorChecking: true,
      excludeInternal: true,
      excludeProtected: true,
      disableSources: true,
      readme: "none",
    },
    readme: "none",
    navigationLinks: { Manual: "/" },
    includeHierarchySummary: false,
    logLevel: "Warn",
  });
  const project = await app.convert();
  if (project) {
    app.validate(project);
    await app.generateDocs(project, folder);
  }
  if (!project || app.logger.hasErrors() || app.logger.hasWarnings())
    throw new Error("typedoc found the problems above.");

  const router = new KindRouter(app);
  router.buildPages(project);
  const entry = (declaration: DeclarationReflection): string => {
    // With a target, the browser loads typedoc's page, which VitePress does not know as one of its own.
    const link = `[Details](/api/${router.getFullUrl(declaration)}){target="_self"}`;
    return `\n### ${declaration.name}\n\n${summaryOf(declaration)} ${link}\n`;
  };
  // Most names are exported twice. They are listed under `duckomics`, from which most readers import them.
  const packages = (project.children ?? []).toSorted(
    (a, b) => Number(b.name === "duckomics") - Number(a.name === "duckomics"),
  );
  const listed = new Set<string>();
  return packages
    .map((found) => {
      const fresh = functionsAndClasses(found).filter(({ name }) => !listed.has(name) && listed.add(name));
      return fresh.length > 0 ? `\n## ${found.name}\n${fresh.map(entry).join("")}` : "";
    })
    .join("");
}

function functionsAndClasses(parent: DeclarationReflection): DeclarationReflection[] {
  return (parent.children ?? []).flatMap((child) => {
    if (child.kindOf(ReflectionKind.Module)) return functionsAndClasses(child);
    return child.kindOf([ReflectionKind.Function, ReflectionKind.Class]) ? [child] : [];
  });
}

/** The first paragraph of a declaration's comment. */
function summaryOf({ comment, signatures }: DeclarationReflection): string {
  const parts = (comment ?? signatures?.[0].comment)?.summary ?? [];
  const texts = parts.map(({ kind, text }) => (kind === "code" ? text : text.replaceAll("<", "&lt;")));
  return texts.join("").split("\n\n")[0];
}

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
    packageOptions: { excludeInternal: true, excludeProtected: true, disableSources: true, readme: "none" },
    readme: "none",
    navigationLinks: { Manual: "/" },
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
  return (project.children ?? [])
    .map((found) => `\n## ${found.name}\n${functionsAndClasses(found).map(entry).join("")}`)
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

import { defineTransform, Migration, type MigrationGoal, Operator } from "../../src/plugin/index.ts";
import { grantRenamedGroup, isRole } from "../shared/renamed-group.ts";
import { migrateAllowedOrigin, migrateMiddleware } from "./middleware.ts";
import { outline } from "./outline.ts";
import { checks, page } from "./page.ts";
import { migrateRoutes } from "./routes.ts";
import { rules } from "./rules.ts";

const OLD_GROUP = "traefik.containo.us";
const OLD = `${OLD_GROUP}/v1alpha1`;
const CURRENT = "traefik.io/v1alpha1";

const operator = new Operator({
  name: "Traefik",
  release: "3.7",
  reference: "https://doc.traefik.io/traefik/reference/install-configuration/providers/kubernetes/kubernetes-crd/",
  outline,
  rules,
});

export default defineTransform({
  name: "traefik",
  description: "Move Traefik's resources to the group traefik.io, and their rules and middlewares to Traefik 3.",
  options: {
    release: {
      description: "The major release of Traefik. With 2 (which must be 2.10 or later) only the group changes.",
      choices: ["2", "3"],
      default: "3",
    },
  },
  page,
  checks: { ...checks, ...operator.checks },
  gathers: ["CustomResourceDefinition"],
  concerns: (apiVersion, kind) => apiVersion === OLD || apiVersion === CURRENT || isRole(apiVersion, kind),
  isOld: ({ apiVersion }) => apiVersion === OLD,
  resource(resource, context) {
    const { apiVersion = "", kind = "" } = resource;
    if (isRole(apiVersion, kind)) grantRenamedGroup(resource, context, OLD_GROUP, () => ["traefik.io"]);
    if (apiVersion !== OLD && apiVersion !== CURRENT) return;

    const forV3 = context.options.release !== "2";
    const cause = `${OLD} ${forV3 ? "was" : "is"} removed in Traefik 3.`;
    const goal: MigrationGoal =
      apiVersion === OLD
        ? { cause, to: CURRENT, check: "group", severity: forV3 ? "error" : "warning" }
        : { cause: `This ${kind} was written for Traefik 2.`, check: "v2-syntax" };
    const migration = new Migration(resource, context, goal);
    if (forV3) migrateFields(migration);
    operator.report(migration, {
      others: kind === "Middleware" ? [migrateAllowedOrigin(resource, context)] : [],
      olderRelease: !forV3,
    });
  },
});

function migrateFields(migration: Migration): void {
  switch (migration.resource.kind) {
    case "IngressRoute":
    case "IngressRouteTCP":
      migrateRoutes(migration);
      break;
    case "Middleware":
    case "MiddlewareTCP":
      migrateMiddleware(migration);
      break;
    case "TLSOption": {
      const preference = migration.resource.at("spec", "preferServerCipherSuites");
      if (preference.exists) migration.remove(preference);
    }
  }
}

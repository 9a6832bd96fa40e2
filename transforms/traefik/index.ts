import { defineTransform } from "../../src/plugin/index.ts";
import { PackMigration } from "../shared/pack-migration.ts";
import { grantRenamedGroup } from "../shared/renamed-group.ts";
import { migrateMiddleware } from "./middleware.ts";
import { page } from "./page.ts";
import { migrateRoutes } from "./routes.ts";

const OLD_GROUP = "traefik.containo.us";
const OLD = `${OLD_GROUP}/v1alpha1`;
const CURRENT = "traefik.io/v1alpha1";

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
  resource(resource, context) {
    const { apiVersion, kind } = resource;
    if (kind === "Role" || kind === "ClusterRole")
      grantRenamedGroup(resource, context, OLD_GROUP, () => ["traefik.io"]);
    if (apiVersion !== OLD && apiVersion !== CURRENT) return;

    const forV3 = context.options.release !== "2";
    const change = { to: CURRENT, cause: `${forV3 ? "was" : "is"} removed in Traefik 3`, refused: forV3 };
    const migration = new PackMigration(resource, context, apiVersion === OLD ? change : undefined);
    if (forV3) migrateFields(migration);
    migration.report();
  },
});

function migrateFields(migration: PackMigration): void {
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
      const preference = migration.spec.at("preferServerCipherSuites");
      if (preference.exists) migration.dropUnused(preference);
    }
  }
}

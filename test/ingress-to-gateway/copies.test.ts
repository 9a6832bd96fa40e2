// A repository may hold one Ingress many times, once for each environment.
import { expect, onTestFinished, test, vi } from "vitest";
import { byCopy, byNearness, placesOf } from "../../transforms/ingress-to-gateway/places.ts";
import { Run } from "../../transforms/ingress-to-gateway/run.ts";
import { convert, ingress } from "./objects.ts";

test.each(["", "/repo/"])("an object goes with the nearest copies, under %j", (root) => {
  const at = (...files) => files.map((file) => ({ file: root + file }));
  const [dev, prod] = at("apps/dev/web.yaml", "apps/prod/web.yaml");
  const objects = at("apps/prod/api.yaml", "edge.yaml", "apps/dev/more/api.yaml", "apps/test/api.yaml");
  const seenBy = byCopy(objects, new Set([dev, prod].flatMap(placesOf)));
  expect(seenBy(dev)).toEqual(at("edge.yaml", "apps/dev/more/api.yaml", "apps/test/api.yaml"));
  expect(seenBy(prod)).toEqual(at("apps/prod/api.yaml", "edge.yaml", "apps/test/api.yaml"));
  expect(byNearness(objects)(dev)).toEqual(at("apps/dev/more/api.yaml"));
  expect(byNearness(objects)({ file: "elsewhere.yaml" })).toEqual(objects);
});

test("copies are not compared with each other", async () => {
  const comparisons = vi.spyOn(Run.prototype, "isNeighbour");
  onTestFinished(() => comparisons.mockRestore());
  const copies = Array.from({ length: 50 }, () => ingress("site", { "town.example": ["/ web"] }));
  const { added } = await convert([...copies, ingress("api", { "town.example": ["/api api"] })], { gateway: "public" });
  expect(added).toHaveLength(51);
  expect(comparisons.mock.calls.length).toBeLessThan(200);
});

/** Which earlier child each object is, held to a model of how Pulumi's engine pairs names. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { match } from "../../../provider/guard/matching";

const queueIn = (namespace) => ({
  apiVersion: "kueue.x-k8s.io/v1beta2",
  kind: "LocalQueue",
  metadata: { name: "pool", namespace },
});
const namespaceOf = ({ manifest }) => manifest.metadata.namespace;

/** Teams, each with a name and a namespace of its own. */
const teamsOf = (names) =>
  fc
    .tuple(fc.shuffledSubarray(names), fc.shuffledSubarray(["n1", "n2", "n3", "n4"]))
    .map(([keys, namespaces]) =>
      keys.slice(0, namespaces.length).map((key, i) => ({ key, manifest: queueIn(namespaces[i]) })),
    );

test("however teams are renamed and moved, each child is taken once and no declared object is deleted", () => {
  const names = ["a", "b", "c", "d"];
  const holds = (before, after, previous) => {
    const stored = before.map((child) => ({ ...child, state: {} }));
    const objects = after.map((team) => ({ ...team, otherKeys: previous }));
    const { matches } = match(objects, stored);
    expect(new Set(matches.map(({ key }) => key)).size).toBe(objects.length);

    // The engine takes the child of the name itself, and only failing that the alias.
    const taken = matches.map((one) => stored.find(({ key }) => key === one.key) ?? one.stored);
    expect(taken).toEqual(matches.map((one) => one.stored));
    expect(new Set(taken.filter(Boolean)).size).toBe(taken.filter(Boolean).length);
    const kept = taken.filter((child, i) => child && namespaceOf(child) === namespaceOf(objects[i]));
    const deleted = stored.filter((child) => !kept.includes(child)).map(namespaceOf);
    expect(objects.map(namespaceOf).filter((namespace) => deleted.includes(namespace))).toEqual([]);
  };
  const earlier = teamsOf([...names, "a~", "b~"]);
  fc.assert(fc.property(earlier, teamsOf(names), fc.subarray(names), holds), { seed: 1, numRuns: 1000 });
});

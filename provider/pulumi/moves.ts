/** Finds the objects that one pool of a stack would delete while another declares them. */
import { plural, quote, series } from "../core/words";
import { providerOf, type StoredObject } from "../guard/earlier";
import type { Expected } from "../guard/expected";
import { addressOf } from "../guard/matching";
import type { Pending } from "../guard/pending";
import { listed } from "./owners";

interface Move {
  from: Pending;
  to: Pending;
  objects: Expected[];
}

/** Pulumi deletes only once every pool has been constructed, so whichever of two comes later can stop it. */
const constructed: Pending[] = [];

/** An object that keeps its child and gets another name or namespace is deleted under the old one. */
function deletedBy({ expected, leaving }: Pending): StoredObject[] {
  const replaced = expected.flatMap(({ stored, manifest }) => {
    if (!stored || manifest === stored.manifest) return [];
    const address = addressOf(manifest);
    return address !== undefined && address !== addressOf(stored.manifest) ? [stored] : [];
  });
  return [...leaving, ...replaced].filter(({ state }) => !state.retainOnDelete);
}

function moveBetween(from: Pending, to: Pending): Move[] {
  const deleted = deletedBy(from).filter((child) => providerOf(child).urn === to.provider.urn);
  if (deleted.length === 0) return [];
  const addresses = new Set(deleted.map(({ manifest }) => addressOf(manifest)));
  const objects = to.expected.filter(({ manifest }) => addresses.has(addressOf(manifest)));
  return objects.length > 0 ? [{ from, to, objects }] : [];
}

/** Pulumi deletes by the options of the update before, so no single update can do it. */
function stepsOf({ from, to, objects }: Move): string[] {
  const [source, target] = [from, to].map(({ pool }) => quote(pool));
  const hasPolicy = objects.some(({ object }) => object.deletionPolicy !== undefined);
  const policy = hasPolicy ? ", and deletionPolicy: retain on the flavor" : "";
  // Under --skip-preview, the pool that came first has written the object before the other refused.
  const isHeldTwice = objects.some(
    ({ stored, manifest }) => stored && addressOf(stored.manifest) === addressOf(manifest),
  );
  if (isHeldTwice)
    return [
      `1. Declare them in both pools, since the state has them in both. Set the resource option retainOnDelete: true on both${policy}.`,
      "2. Remove them from the pool that is to give them up.",
    ];
  return [
    `1. Leave them in ${source}, and set the resource option retainOnDelete: true on that pool${policy}.`,
    `2. Move them, and list them in the input adopt of ${target}. Remove nothing else, since it would stay in the cluster.`,
  ];
}

function describe(move: Move): string {
  const { from, to, objects } = move;
  const names = listed(objects.map(({ object }) => object));
  return [
    `The pool ${quote(from.pool)} would delete ${plural(objects.length, "object")} that ${quote(to.pool)} declares: ${series(names, "and")}.`,
    "To move objects between pools, take these steps, each in a pulumi up of its own.",
    ...stepsOf(move),
    "Then take out what you added for the move, in any later update.",
  ].join("\n  ");
}

/** Notes the pool's update, and describes each move between it and a pool that came before it. */
export function movesOf(pending: Pending): string[] {
  const moves = constructed.flatMap((other) => [...moveBetween(other, pending), ...moveBetween(pending, other)]);
  constructed.push(pending);
  return moves.map(describe);
}

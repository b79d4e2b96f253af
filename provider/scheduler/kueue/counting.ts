/** A job's pod sets as one manager counts them (kubernetes-sigs/kueue: pkg/workload/workload.go, `totalRequestsFromPodSets`). */
import { isDeepStrictEqual } from "node:util";
import { amountOf, amountsWhere, type Amounts } from "../../clouds/machine";
import { entry, mapValues } from "../../core/data";
import type { KueueRelease } from "../../kinds/kueue/releases";
import type { Manager } from "../../model/manager";
import type { ClusterQueue } from "../../model/queues";
import type { ResourceSettings, Transformation } from "../../model/settings";
import { ONE, atLeastZero } from "../../units/quantity";
import type { PodSet } from "../job";

function addTo(total: Record<string, bigint>, more: Amounts): void {
  for (const [resource, amount] of Object.entries(more)) total[resource] = amountOf(total, resource) + amount;
}

/** Older releases round the count up to a whole number first. */
function times(amount: bigint, count: bigint, release: KueueRelease): bigint {
  return release.has("exactTransformations") ? (amount * count) / ONE : amount * ((count + ONE - 1n) / ONE);
}

/** `applyResourceTransformations` */
function transformed(requests: Amounts, transformations: Transformation[], release: KueueRelease): Amounts {
  const retained: Record<string, bigint> = {};
  const generated: Record<string, bigint> = {};
  for (const [resource, asked] of Object.entries(requests)) {
    const { outputs = {}, strategy, multiplyBy = "" } = transformations.find(({ input }) => input === resource) ?? {};
    const multiplier = entry(requests, multiplyBy);
    const input = multiplier === undefined ? asked : times(asked, multiplier, release);

    const made = mapValues(outputs, (factor) => times(factor, input, release));
    addTo(generated, made);
    if (strategy !== "Replace") retained[resource] = release.has("retainsPlainInput") ? asked : input;
  }

  // A negative factor is an allowance, which cancels other outputs and no more.
  addTo(retained, mapValues(generated, atLeastZero));
  return retained;
}

function countsAlike(a: ResourceSettings, b: ResourceSettings): boolean {
  const rulesOf = (settings: ResourceSettings): unknown => [settings.excludeResourcePrefixes, settings.transformations];
  return a === b || isDeepStrictEqual(rulesOf(a), rulesOf(b));
}

function requestsOfOne(pods: PodSet, { release, settings }: Manager): Amounts {
  const { counted } = pods;
  const { requests, withPodLimits } = pods.countedBy?.(release) ?? pods;
  if (counted && countsAlike(counted.under, settings.resources)) return requests;

  const asked = (release.has("podLevelLimits") && withPodLimits) || (counted?.from ?? requests);
  const { excludeResourcePrefixes: prefixes, transformations } = settings.resources;
  if (prefixes.length === 0 && transformations.length === 0) return asked;

  const included = amountsWhere(asked, (resource) => !prefixes.some((prefix) => resource.startsWith(prefix)));
  return transformed(included, transformations, release);
}

export function covers({ resourceGroups }: ClusterQueue, resource: string): boolean {
  return resourceGroups.some(({ coveredResources }) => coveredResources.includes(resource));
}

/** Its requests are those that need quota in the queue. What the release or its gates do not know is left out. */
export function countedPodSet(pods: PodSet, queue: ClusterQueue, manager: Manager): PodSet {
  const { release, settings } = manager;
  const all = requestsOfOne(pods, manager);
  const requests = settings.resources.ignoresUndeclared
    ? amountsWhere(all, (resource) => covers(queue, resource))
    : all;

  const counted = requests === pods.requests ? pods : { ...pods, requests };
  const isRigid = pods.minCount !== undefined && !release.has("partialAdmission");
  const sized = isRigid ? { ...counted, minCount: undefined } : counted;
  return asksForSlices(pods, release) ? { ...sized, topology: pods.topology ?? {} } : sized;
}

export function asksForSlices({ hasSliceConstraints }: PodSet, release: KueueRelease): boolean {
  return hasSliceConstraints === true && release.has("sliceConstraints");
}

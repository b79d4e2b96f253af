/**
 * What a `reservation` makes of its flavor: a class that selects it, and other defaults. Then the rules on it.
 * The warnings on its dates read the clock. No object does.
 */
import { AWS } from "../../clouds/aws/cloud";
import { CAPACITY_TYPE, RESERVED } from "../../clouds/clouds";
import { entry, nonEmpty, dig, repeats } from "../../core/data";
import { errorRule, warningRule, type Report } from "../../core/findings";
import { assemble, derive, isUnknown, itemsOf, overlay, peek, lookUp, type Val } from "../../core/held";
import { locate, formatPath, type Path } from "../../core/path";
import { plural, quote } from "../../core/words";
import type { TextMap } from "../../kinds/fields";
import { RESERVATION_ENDS, RESERVED_NODES, RESERVED_PRICE } from "../../kinds/node-pool/reservation";
import { allowsOnlyReserved } from "../../model/reservations";
import { DAY_MINUTES } from "../../units/cron";
import { parseTime, formatTime, minuteOf } from "../../units/date";
import { ONE, amount } from "../../units/quantity";
import type { NodePoolFlavor } from "./flavors";
import type { FlavorInputs, RequirementInputs, ReservationInputs } from "./inputs";
import { withLayer, inputOfField, type NodeClass } from "./node-class";

export const NO_CLASS = errorRule(
  "reservation-class",
  "A `reservation` needs an EC2NodeClass that the pool creates. That class may select no reservation itself. Give the flavor or the pool a `nodeClass.ec2` with no `capacityReservationSelectorTerms`.",
);
export const RESERVATION_IN_TWO_FLAVORS = errorRule(
  "reservation-in-two-flavors",
  "Two flavors name one reservation, so its nodes would count twice in quota. Keep one flavor and give the teams `nodes` of it, or retire the other.",
);
export const RESERVATION_ORDER = errorRule(
  "reservation-order",
  "A reservation's `ends` is not after its `starts`. Correct the times.",
);
export const RESERVATION_TOO_SMALL = warningRule(
  "reservation-too-small",
  "The flavor may have more nodes than its reservation holds. It may buy no others, so some admitted jobs would never get a node. Lower `replicas` or `limits.nodes`, or allow `on-demand` too.",
);
export const RESERVATION_NOT_STARTED = warningRule(
  "reservation-not-started",
  "The reservation has not started. Kueue admits jobs for it all the same. Set `retired: true` on the flavor until it starts, or let those jobs wait.",
);
export const ENDING = warningRule(
  "reservation-ending",
  "The reservation ends within a week. A Capacity Block's nodes are then deleted whatever runs on them. Have jobs save their work, and afterwards put the next reservation in its place or retire the flavor.",
);
export const ENDED = warningRule(
  "reservation-ended",
  "The reservation has ended, and Kueue admits jobs for it all the same. Put the next reservation in its place, or retire the flavor.",
);

/** It keeps the name of a flavor's own class that has no `name`, so that a `reservation` can replace written terms in place. */
function reservedClass(flavor: NodePoolFlavor, { id }: ReservationInputs, shared: NodeClass): NodeClass {
  const { nodeClass: base, nodePoolName } = flavor;
  if (!base.spec || base.cloud !== AWS) return base;

  const isTaken = [shared.name, base.written?.name].some((name) => peek(name) === nodePoolName);
  const name = isTaken ? `${nodePoolName}-reserved` : nodePoolName;
  const path = [...flavor.path, "reservation"];
  const terms = { spec: { capacityReservationSelectorTerms: [{ id }] }, inputOf: () => [...path, "id"] };
  return withLayer({ ...base, name, path, madeFrom: base }, terms);
}

function requirementsOf(flavor: NodePoolFlavor, own: FlavorInputs): Val<RequirementInputs[]> | undefined {
  const isCapacityType = ({ key }: RequirementInputs): boolean => peek(key) === CAPACITY_TYPE;
  const hasOwn = itemsOf(own.requirements).some(isCapacityType) || entry(peek(own.nodeLabels), CAPACITY_TYPE);
  if (hasOwn) return flavor.requirements;

  const reserved: RequirementInputs = { key: CAPACITY_TYPE, operator: "In", values: [RESERVED] };
  const keys = itemsOf(flavor.requirements).map(({ key }) => key);
  return assemble([flavor.requirements ?? [], ...keys], ([terms]) => [
    ...terms.filter((term) => !isCapacityType(term)),
    locate(reserved, [...flavor.path, "reservation"]),
  ]);
}

/** `flavor` is resolved as if it had no reservation, and `own` is what was written on it. */
export function withReservation(flavor: NodePoolFlavor, own: FlavorInputs, shared: NodeClass): NodePoolFlavor {
  const { reservation } = own;
  if (!reservation) return flavor;

  const hasOwnCount = flavor.replicas !== undefined || isUnknown(own.limits) || peek(own.limits)?.nodes !== undefined;
  const count = { nodes: derive(reservation.nodes, String) };
  const at = (field: keyof FlavorInputs, ...steps: Path): Path => {
    if (field === "quotaFrom" && own.quotaFrom === undefined) return flavor.at("reservation");
    if (field === "limits" && steps[0] === "nodes" && !hasOwnCount) return flavor.at("reservation", "nodes");
    return flavor.at(field, ...steps);
  };
  return {
    ...flavor,
    at,
    nodeClass: reservedClass(flavor, reservation, shared),
    requirements: requirementsOf(flavor, own),
    quotaFrom: own.quotaFrom ?? "nodes",
    limits: hasOwnCount ? flavor.limits : overlay(flavor.limits, count),
  };
}

/** For the NodePool itself, and not for its template. */
export function reservationAnnotations({ reservation }: NodePoolFlavor): TextMap | undefined {
  if (!reservation) return undefined;
  const { nodes, hourlyPrice, ends } = reservation;
  const price = hourlyPrice !== undefined && {
    [RESERVED_NODES]: derive(nodes, String),
    [RESERVED_PRICE]: derive(hourlyPrice, String),
  };
  const end = ends !== undefined && { [RESERVATION_ENDS]: derive(ends, (text) => parseTime(text)!.toISOString()) };
  return nonEmpty({ ...price, ...end });
}

const NOTICE_MINUTES = 7 * DAY_MINUTES;

/** aws/karpenter-provider-aws: pkg/apis/v1/ec2nodeclass_status.go, `CapacityReservationFromEC2` */
const BLOCK_DRAINS_MINUTES_EARLY = 40;

const TERMS = "capacityReservationSelectorTerms";

type Reserved = NodePoolFlavor & { reservation: ReservationInputs };

function checkClass(flavor: Reserved, report: Report): void {
  const base = flavor.nodeClass.madeFrom ?? flavor.nodeClass;
  const refuse = (message: string): void => report.add(NO_CLASS, flavor.at("reservation"), message);
  if (base.cloud !== AWS)
    return refuse(
      `A reservation needs an EC2NodeClass, and this flavor's class is a ${base.kind}. Remove the reservation, or give the flavor a nodeClass with ec2.`,
    );
  if (!base.spec)
    return refuse(
      "The flavor needs a node class of its own that selects the reservation, and it only names a class, which the pool cannot copy. Write that class's settings in nodeClass.ec2 on the flavor; or write them on the pool, and give the flavor no nodeClass.",
    );

  if (itemsOf(dig(base.spec, TERMS) as Val<unknown[]> | undefined).length === 0) return;
  const input = inputOfField(base, [TERMS]);
  const place = formatPath("verbatim" in input ? input.verbatim : input);
  refuse(
    `${place} selects reservations already, and the flavor's class has to select just this one. Remove one of the two.`,
  );
}

function checkSize(flavor: Reserved, report: Report): void {
  const { replicas, reservation } = flavor;
  const limit = lookUp(flavor.limits, "nodes");
  if (!allowsOnlyReserved(flavor.requirements ?? [])) return;
  report.check([replicas, limit, reservation.nodes], ([replicas, limit = "0", reserved]) => {
    const most = replicas ?? Number(amount(limit) / ONE);
    if (most <= reserved) return;
    const path = replicas === undefined ? flavor.at("limits", "nodes") : flavor.at("replicas");
    const message = `The flavor counts on ${most} nodes, but may buy only the ${plural(reserved, "node")} of its reservation, so some admitted jobs would never get one. Lower this to ${reserved}, or give the flavor the requirement {key: ${CAPACITY_TYPE}, values: [reserved, on-demand]}.`;
    report.add(RESERVATION_TOO_SMALL, path, message);
  });
}

function checkDates(flavor: Reserved, starts: number, ends: number, report: Report): void {
  const now = minuteOf(new Date());
  const at = (field: string): Path => flavor.at("reservation", field);
  const fate = allowsOnlyReserved(flavor.requirements ?? [])
    ? "Kueue admits jobs to the flavor all the same, and they get no node"
    : "Jobs that are admitted to the flavor get nodes of its other capacity types, at their prices";

  if (ends <= starts) {
    report.add(
      RESERVATION_ORDER,
      at("ends"),
      `It would end at ${formatTime(ends)}, which is not after its start, ${formatTime(starts)}. Correct the times.`,
    );
  } else if (flavor.retired) {
    return;
  } else if (now < starts) {
    report.add(
      RESERVATION_NOT_STARTED,
      at("starts"),
      `The reservation starts at ${formatTime(starts)}. ${fate} until then. To admit none, set retired to true until then.`,
    );
  } else if (now >= ends) {
    report.add(
      ENDED,
      at("ends"),
      `The reservation ended at ${formatTime(ends)}. ${fate}. Put the next reservation in its place, or set retired to true. If you have extended it, correct ends.`,
    );
  } else if (now >= ends - NOTICE_MINUTES) {
    const drained = formatTime(ends - BLOCK_DRAINS_MINUTES_EARLY);
    report.add(
      ENDING,
      at("ends"),
      `The reservation ends at ${formatTime(ends)}. If it is a Capacity Block, Karpenter deletes its nodes at ${drained}, whatever runs on them, so have jobs save their work before that. Once it has ended, put the next reservation in its place, or set retired to true.`,
    );
  }
}

function checkRepeats(flavors: Reserved[], report: Report): void {
  const ids = flavors.map(({ reservation: { id }, retired }) => (retired || isUnknown(id) ? undefined : peek(id)));
  for (const [repeat, first] of repeats(ids)) {
    const message = `The flavor ${quote(flavors[first].name)} names this reservation too, so its nodes would count twice in quota. Keep one flavor and give the teams nodes of it, or retire the other. For a new image, set disruption.drift to whenEmpty and edit the one flavor.`;
    report.add(RESERVATION_IN_TWO_FLAVORS, flavors[repeat].at("reservation", "id"), message);
  }
}

export function checkFlavorReservations(all: NodePoolFlavor[], report: Report): void {
  const flavors = all.filter((flavor): flavor is Reserved => flavor.reservation !== undefined);
  const minute = (text: string | undefined, otherwise: number): number =>
    text === undefined ? otherwise : minuteOf(parseTime(text)!);

  checkRepeats(flavors, report);
  for (const flavor of flavors) {
    checkClass(flavor, report);
    if (!flavor.retired) checkSize(flavor, report);
    report.check([flavor.reservation.starts, flavor.reservation.ends], ([starts, ends]) =>
      checkDates(flavor, minute(starts, -Infinity), minute(ends, Infinity), report),
    );
  }
}

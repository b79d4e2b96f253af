/** A reservation that only the NodePool, or only its EC2NodeClass, asks for. */
import { AWS } from "../clouds/aws/cloud";
import { CAPACITY_TYPE, RESERVED } from "../clouds/clouds";
import { intersect } from "../clouds/matching";
import { groupBy } from "../core/data";
import { Report, warningRule } from "../core/findings";
import { itemsOf } from "../core/held";
import { quote } from "../core/words";
import { Doc } from "../kinds/doc";
import type { Ec2NodeClass } from "../kinds/node-class/ec2-schema";
import { NodePool } from "../model/node-pool";
import { demandOn, excludes, type LabelDemand } from "./label-demands";
import type { SnapshotRule } from "./rule";

export const RESERVATION_ONE_SIDED: SnapshotRule = {
  ...warningRule(
    "reservation-one-sided",
    "The class and the NodePool disagree on using a reservation. One is used only if the class selects it in `capacityReservationSelectorTerms` and the NodePool allows the capacity type `reserved`. Add the missing side, or remove the other.",
  ),
  check(snapshot, report) {
    const withClass = snapshot.nodePools.filter(({ ec2Class }) => ec2Class);
    for (const nodePools of groupBy(withClass, ({ ec2Class }) => ec2Class!.id.name).values()) {
      const nodeClass = nodePools[0].ec2Class!;
      const terms = nodeClass.body.spec?.capacityReservationSelectorTerms;
      if (terms === undefined) report.each(nodePools, (nodePool) => checkAskedFor(nodePool, nodeClass, report));
      if (itemsOf(terms).length > 0) report.attempt(() => checkSelected(nodePools, nodeClass, report));
    }
  },
};

const RESERVATION_KEYS = ["id", "type", "interruptible"].map((name) => `${AWS.group}/capacity-reservation-${name}`);

/** For a NodePool whose class selects no reservation. */
function checkAskedFor(nodePool: NodePool, nodeClass: Doc<Ec2NodeClass>, report: Report): void {
  const capacity = demandOn(nodePool, CAPACITY_TYPE);
  const onReservation = RESERVATION_KEYS.map((key) => demandOn(nodePool, key));
  const warn = ({ path }: LabelDemand, harm: string, wayOut: string): void => {
    const message = `This asks for reserved capacity, but ${quote(nodeClass.label)} selects no reservation, so ${harm}. Add capacityReservationSelectorTerms to the class, or ${wayOut}.`;
    report.about(nodePool.doc).add(RESERVATION_ONE_SIDED, path, message);
  };

  const neededLabel = onReservation.find((demand) => demand && excludes(demand));
  if (neededLabel) return warn(neededLabel, "no node starts", "remove this");
  if (!capacity || excludes(capacity, RESERVED)) return;

  const allowsNothingElse = excludes(capacity, "on-demand") && excludes(capacity, "spot");
  if (allowsNothingElse) return warn(capacity, "no node starts", 'allow "on-demand" or "spot" instead');

  const namesReserved = intersect(capacity.terms).only?.includes(RESERVED);
  if (namesReserved) warn(capacity, "none is used, not even an open one", 'take "reserved" out');
}

/** For a class that selects reservations. One NodePool that takes them is enough, since others may share the class. */
function checkSelected(nodePools: NodePool[], nodeClass: Doc<Ec2NodeClass>, report: Report): void {
  const demands = nodePools.map((nodePool) => demandOn(nodePool, CAPACITY_TYPE));
  if (!demands.every((demand) => demand && excludes(demand, RESERVED))) return;

  const message = `${quote(nodeClass.label)} selects reservations, but no NodePool here that names it allows their capacity type, so they stay unused. Allow "reserved" too.`;
  report.about(nodePools[0].doc).add(RESERVATION_ONE_SIDED, demands[0]!.path, message);
}

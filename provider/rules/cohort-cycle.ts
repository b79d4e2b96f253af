/** Kueue takes such Cohorts, and then admits nothing in them (kubernetes-sigs/kueue: pkg/cache/hierarchy/cycle.go). */
import { Report, errorRule, stricter } from "../core/findings";
import { quote } from "../core/words";
import { Cohort } from "../model/queues";
import type { SnapshotRule } from "./rule";

export const COHORT_CYCLE: SnapshotRule = {
  ...stricter(
    errorRule(
      "cohort-cycle",
      "A Cohort would be its own parent or ancestor. That blocks every job in it. Name another parent, or none; in a pool the parent is `queue.cohort`.",
    ),
  ),
  check(snapshot, report) {
    // Each cycle is told once, at the first of its cohorts.
    const told = new Set<Cohort>();
    for (const cohort of snapshot.holders.filter((holder) => holder instanceof Cohort)) {
      const { ancestors } = cohort;
      if (told.has(cohort) || !ancestors.includes(cohort)) continue;
      for (const ancestor of ancestors) told.add(ancestor);
      report.attempt(() => warn(cohort, report));
    }
  },
};

function warn({ doc, ancestors, parentName }: Cohort, report: Report): void {
  const fault = ancestors.length > 1 ? `its own ancestor, by way of ${quote(parentName)}` : "its own parent";
  report.about(doc!).add(COHORT_CYCLE, ["spec", "parentName"], {
    input: `The pool's Cohort would be ${fault}, which blocks every job. Name another cohort, or remove cohort.`,
    manifest: `The Cohort is ${fault}, which blocks every job in it. Name another parent, or remove parentName.`,
  });
}

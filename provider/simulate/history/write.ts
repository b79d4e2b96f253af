/** From jobs to CSV, with no cell that a spreadsheet would run as a formula. */
import Papa from "papaparse";
import { entry, unique } from "../../core/data";
import type { PodSet } from "../../scheduler/job";
import { formatQuantity } from "../../units/quantity";
import { COLUMNS, dateText, type Column, type PastJob } from "./history";
import { affinityText, nodeSelectorText, tolerationsCell, topologyText } from "./placement";

function cellsOf(job: PastJob, pods: PodSet): Record<Column, string | number | boolean> {
  return {
    ...job,
    submit: dateText(job.submit),
    podSet: pods.name,
    pods: pods.count,
    nodeSelector: nodeSelectorText(pods),
    affinity: affinityText(pods),
    tolerations: tolerationsCell(pods),
    topology: topologyText(pods),
  };
}

function requestText({ requests }: PodSet, resource: string): string {
  const amount = entry(requests, resource);
  return amount === undefined ? "" : formatQuantity(amount, resource);
}

export function historyText(jobs: PastJob[]): string {
  const asked = jobs.flatMap(({ podSets }) => podSets).flatMap(({ requests }) => Object.keys(requests));
  const resources = unique(["cpu", ...asked]).sort();

  const rows = jobs.flatMap((job) =>
    job.podSets.map((pods) => {
      const cells = cellsOf(job, pods);
      return [...COLUMNS.map((column) => cells[column]), ...resources.map((resource) => requestText(pods, resource))];
    }),
  );
  return `${Papa.unparse([[...COLUMNS, ...resources], ...rows], { escapeFormulae: true, newline: "\n" })}\n`;
}

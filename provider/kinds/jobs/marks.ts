/**
 * The labels and annotations for which Kueue's webhook refuses a job
 * (kubernetes-sigs/kueue: pkg/controller/jobframework/validation.go and tas_validation.go).
 */
import { dig, entry, isFields, type Fields } from "../../core/data";
import type { Report } from "../../core/findings";
import { derive, lookUp, peek, type Val } from "../../core/held";
import type { Path } from "../../core/path";
import { OUT_OF_RANGE } from "../../core/shape-faults";
import { quote, series } from "../../core/words";
import type { Body } from "../fields";
import { KUEUE } from "../kind";
import type { Metadata } from "../metadata";
import { labelKeyProblem, subdomainProblem } from "../../units/names";

type Marks = Body<Metadata>["labels"];
/** By the name after Kueue's prefix: what to give in place of a value, if that is refused. */
type Demands = Record<string, (value: string) => string | false>;

const isCount = (value: string): boolean => /^\+?\d+$/.test(value) && Number(value) > 0;
const count = (value: string): string | false => !isCount(value) && "a whole number above 0";
const level = (value: string): string | false =>
  labelKeyProblem(value) !== undefined && "the key of a node label, such as kubernetes.io/hostname";

export const QUEUE_NAME = "queue-name";

const OF_JOB: Demands = {
  [QUEUE_NAME]: (value) => subdomainProblem(value) !== undefined && "the name of a LocalQueue, in lower case",
  "max-exec-time-seconds": count,
};

const SLICE_LEVEL = "podset-slice-required-topology";
const SLICE_SIZE = "podset-slice-size";
const PLACEMENTS: Demands = {
  "podset-required-topology": level,
  "podset-preferred-topology": level,
  "podset-unconstrained-topology": (value) => !/^([01tTfF]|true|True|TRUE|false|False|FALSE)$/.test(value) && '"true"',
};

/** One of Kueue's labels or annotations, by the name after its prefix. */
export function markIn(marks: Marks, name: string): Val<string> | undefined {
  return lookUp(marks, `${KUEUE}/${name}`);
}

/** Undefined if it is absent, 0 or no number. `checkJobMarks` and `checkLeast` refuse all but a count. */
export function numberMarked(marks: Marks, name: string): Val<number | undefined> {
  return derive(markIn(marks, name), (value) => Number(value) || undefined);
}

function checkValues(marks: Marks, demands: Demands, at: Path, report: Report): void {
  for (const [name, demand] of Object.entries(demands))
    report.check(markIn(marks, name), (value) => {
      const wanted = value !== undefined && demand(value);
      if (wanted)
        report.add(
          OUT_OF_RANGE,
          [...at, `${KUEUE}/${name}`],
          `Kueue refuses ${quote(value)}. Give ${wanted}, or remove it.`,
        );
    });
}

export const GROUP_SIZE = "pod-group-total-count";

/** `at` is the path of the metadata. */
export function checkJobMarks({ labels, annotations }: Body<Metadata>, at: Path, report: Report): void {
  checkValues(labels, OF_JOB, [...at, "labels"], report);
  checkValues(annotations, { [GROUP_SIZE]: count }, [...at, "annotations"], report);
}

/** `at` is the path of the pod's template. */
export function checkTopologyMarks(metadata: Body<Metadata> | undefined, at: Path, report: Report): void {
  const marks = metadata?.annotations;
  const path = [...at, "metadata", "annotations"];
  checkValues(marks, { ...PLACEMENTS, [SLICE_LEVEL]: level, [SLICE_SIZE]: count }, path, report);
  const given = (names: string[]): string[] =>
    names.filter((name) => entry(peek(marks), `${KUEUE}/${name}`) !== undefined);
  const placements = given(Object.keys(PLACEMENTS));
  if (placements.length > 1)
    report.add(OUT_OF_RANGE, path, `Kueue refuses ${series(placements, "and")} together. Keep one of them.`);
  if (given([SLICE_LEVEL, SLICE_SIZE]).length === 1)
    report.add(
      OUT_OF_RANGE,
      path,
      `Kueue refuses one of ${SLICE_LEVEL} and ${SLICE_SIZE} alone. Give both or neither.`,
    );
}

export const MIN_PARALLELISM = "job-min-parallelism";

/** pkg/controller/jobs/job/job_webhook.go, `validatePartialAdmissionCreate`. */
export function checkLeast({ annotations }: Body<Metadata>, pods: number, at: Path, report: Report): void {
  const below = (least: string): string | false =>
    !(isCount(least) && Number(least) < pods) &&
    `a whole number above 0 and below the number of pods, which is ${pods}`;
  checkValues(annotations, { [MIN_PARALLELISM]: below }, [...at, "metadata", "annotations"], report);
}

function pathsToKey(tree: unknown, key: string, at: Path): Path[] {
  if (Array.isArray(tree)) return tree.flatMap((item, i) => pathsToKey(item, key, [...at, i]));
  if (!isFields(tree)) return [];
  return Object.keys(tree).flatMap((name) =>
    name === key ? [[...at, key]] : pathsToKey(tree[name], key, [...at, name]),
  );
}

/** Each place at which a label or an annotation, of the object or of a template in it, names a queue. */
export function queueMarksIn(manifest: Fields): Path[] {
  const paths = pathsToKey(manifest, `${KUEUE}/${QUEUE_NAME}`, []);
  return paths.filter((path) => path.at(-3) === "metadata" && dig(manifest, ...path) !== undefined);
}

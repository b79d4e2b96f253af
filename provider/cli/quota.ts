/** `workpool quota`: who may use how much of each flavor. */
import { groupBy, unique, type Fields } from "../core/data";
import { Held, derive } from "../core/held";
import { series } from "../core/words";
import { CLUSTER_QUEUE } from "../objects/kueue/cluster-queue";
import { COHORT } from "../objects/kueue/cohort";
import { isListed } from "../objects/kueue/resource-groups";
import { ObjectSet } from "../objects/set";
import { membersOf, type Member } from "../placement/cohorts";
import { quotaHolders } from "../placement/flavors";
import { quotaSummaries, type Figure, type QuotaSummary } from "../placement/quota-summary";
import { formatQuantity, totalOf } from "../units/quantity";
import { checkedSources } from "./check";
import { EXIT, type Result } from "./exit";
import { table } from "./table";
import { jsonWith } from "./verdict";

const HEADER = ["FLAVOR", "RESOURCE", "TEAM", "LIMIT", "HEADROOM", "QUOTA", "GUARANTEE", "MAY BORROW"];

function figureText(figure: Figure, resource: string): string {
  return typeof figure === "bigint" ? formatQuantity(figure, resource) : figure;
}

/** As it was written, if there is just one. */
function limitText({ limits, resource }: QuotaSummary): string | undefined {
  if (!limits) return undefined;
  const text = derive(limits, (all) => (all.length === 1 ? all[0] : formatQuantity(totalOf(all), resource)));
  return text instanceof Held ? "unknown" : text;
}

function flavorName({ flavor: { doc, name } }: QuotaSummary): string {
  return doc?.provenance.madeFor ?? name;
}

/** Whether quota is divided, and not one queue's alone. */
function isDivided(root: Member): boolean {
  const docs = membersOf(root).flatMap(({ doc }) => doc ?? []);
  return docs.length > 1 || docs.some(({ id, provenance }) => id.kind === COHORT.name || provenance.madeFor);
}

function isOpen({ total, queues, limits }: QuotaSummary): boolean {
  return total === "unbounded" && !limits && queues.every(({ guarantee }) => guarantee === "unbounded");
}

function rowsOf(summary: QuotaSummary, divided: boolean): string[][] {
  const { flavor, resource, headroom, total, queues, rest } = summary;
  const text = (figure: Figure): string => (figure === "unbounded" ? "no limit" : figureText(figure, resource));
  const head = [flavorName(summary) + (flavor.doc?.provenance.retired ? " (retired)" : ""), resource];
  const sizes = [limitText(summary) ?? "-", headroom === undefined ? "-" : text(headroom), text(total)];
  if (!divided) return [[...head, "(all)", ...sizes, "-", "-"]];
  const rows = queues.map(({ queue, guarantee, mayBorrow }) => [
    queue.doc?.provenance.madeFor ?? queue.name,
    text(guarantee),
    text(mayBorrow),
  ]);
  return [...rows, ["(rest)", text(rest), "-"]].map(([team, ...parts], i) => [
    ...head,
    team,
    ...(i === 0 ? sizes : ["", "", ""]),
    ...parts,
  ]);
}

function treeText(summaries: QuotaSummary[]): string {
  const { root } = summaries[0];
  const divided = isDivided(root);
  const shown = summaries.filter((summary) => !isOpen(summary) && (summary.total !== 0n || summary.limits));
  const open = [...groupBy(summaries.filter(isOpen), ({ flavor }) => flavor.name).values()];
  const pools = unique(membersOf(root).flatMap(({ doc }) => (doc ? [doc.pool] : [])));
  const scope = pools.length === 1 && pools[0] ? "within this pool" : "among these queues";
  const notes = [
    ...open.map((row) => `${flavorName(row[0])} has no limit on ${series(row.map(({ resource }) => resource))}.`),
    divided
      ? `MAY BORROW is the most while the other teams are idle, ${scope}. (rest) is no team's, and any may borrow it.`
      : "The teams share one queue with no guarantee: any of them may take all of it.",
  ];
  return `${table([HEADER, ...shown.flatMap((summary) => rowsOf(summary, divided))], 3)}\n${notes.join("\n")}\n`;
}

function titleOf({ doc, name }: Member): string {
  return doc?.id.kind === CLUSTER_QUEUE.name ? `ClusterQueue ${name}` : `Cohort ${name}`;
}

function asJson(summary: QuotaSummary): Fields {
  const { root, flavor, resource, headroom, total, queues, rest } = summary;
  const text = (figure: Figure): string => figureText(figure, resource);
  return {
    cohort: root.doc?.id.kind === CLUSTER_QUEUE.name ? null : root.name,
    flavor: flavor.name,
    resource,
    nodePools: flavor.nodePools.map(({ id }) => id.name),
    limit: limitText(summary) ?? null,
    headroom: headroom === undefined ? null : text(headroom),
    quota: text(total),
    rest: text(rest),
    queues: queues.map(({ queue, guarantee, mayBorrow }) => ({
      clusterQueue: queue.name,
      team: queue.doc?.provenance.madeFor ?? null,
      guarantee: text(guarantee),
      mayBorrow: text(mayBorrow),
    })),
  };
}

/** Says which queues are missing from the tables, or in them only in part. */
function unread(objects: ObjectSet): string[] {
  return quotaHolders(objects)
    .filter(({ body }) => !isListed(body.spec?.resourceGroups))
    .map(({ label }) => `note: the quota of ${label} is secret or not yet known, so it is left out.`);
}

export async function quota(files: string[], json: boolean, typesFile?: string): Promise<Result> {
  const { code, stderr: lines, findings, objects, pools } = await checkedSources(files, { typesFile });
  const clusters = (code === EXIT.fine ? objects.clusters() : []).map((cluster) => ({
    name: cluster.docs.find(({ id }) => id.cluster)?.id.cluster,
    summaries: quotaSummaries(cluster),
  }));
  const stderr = [...lines, ...(code === EXIT.fine ? unread(objects) : [])];
  if (json) {
    const rows = clusters.flatMap(({ name = null, summaries }) =>
      summaries.map((row) => ({ cluster: name, ...asJson(row) })),
    );
    return { code, stderr, stdout: jsonWith({ quota: rows }, findings) };
  }
  if (code !== EXIT.fine) return { code, stderr };
  const trees = clusters.flatMap(({ name, summaries }) =>
    [...groupBy(summaries, ({ root }) => titleOf(root))].map(([title, rows]) => ({
      title: clusters.length > 1 ? `${title}, with the provider ${name}` : title,
      text: treeText(rows),
    })),
  );
  if (trees.length === 0) {
    const isOnePool = pools.length === 1 && quotaHolders(objects).length === 0;
    const why = isOnePool
      ? "The pool holds no quota: its queue is off, or is someone else's."
      : "There is no quota to show.";
    return { code, stderr, stdout: `${why}\n` };
  }
  const titled = trees.length > 1 || pools.length === 0;
  return { code, stderr, stdout: trees.map(({ title, text }) => (titled ? `${title}\n${text}` : text)).join("\n") };
}

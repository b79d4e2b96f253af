/** The `disruption` input, of the pool and of a flavor. */
import { unique } from "../../core/data";
import { errorRule } from "../../core/findings";
import type { Val } from "../../core/held";
import {
  choice,
  noted,
  REPLACES_NODES,
  defaulted,
  held,
  list,
  must,
  object,
  optional,
  required,
  text,
  type Schema,
  type Parsed,
} from "../../core/schema";
import { quote } from "../../core/words";
import {
  KARPENTER_DEFAULTS,
  MAX_BUDGETS,
  budgetNodes,
  consolidationPolicy,
  disruptionReason,
  budgetSchedule,
} from "../../kinds/node-pool/disruption";
import { WEEKDAYS } from "../../units/cron";
import { date } from "../../units/date";
import { budgetDuration, durationOrNever } from "../../units/duration";
import { timeZone } from "../../units/zone";
import { inherited } from "./inherited";

export const CLOCK = errorRule(
  "time-of-day",
  'A time of day is "HH:MM" on the 24-hour clock, and an end may be "24:00". Write it so, in quotes.',
);

type Weekday = (typeof WEEKDAYS)[number];

const DAY_NAMES = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];
const DAY_RUNS: [RegExp, string][] = [
  [/^(week|work|business) ?days?$/, "mon-fri"],
  [/^weekends?$/, "sat-sun"],
  [/^(\*|all|daily|every ?day)$/, "mon-sun"],
];

/** The days of "fri" or of "fri-mon"; none if it is neither. */
function daysOfRange(range: string): Weekday[] {
  const ends = range.split("-").map((end) => DAY_NAMES.findIndex((name) => end.length > 1 && name.startsWith(end)));
  if (ends.length > 2 || ends.includes(-1)) return [];
  const [first, last = first] = ends;
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, i) => WEEKDAYS[(first + i) % 7]);
}

/** How to write days that are given as in cron or in speech. */
function weekdayAdvice(written: string): string | undefined {
  const text = written.toLowerCase().trim();
  const ranges = DAY_RUNS.find(([words]) => words.test(text))?.[1] ?? text.replace(/ ?(-|\u2013|\.\.| to ) ?/g, "-");
  const parts = ranges.split(/[, ]+/).map(daysOfRange);
  if (parts.some((days) => days.length === 0)) return undefined;
  const days = unique(parts.flat());
  return days.length > 1 ? `Each day is an item of its own: write [${days.join(", ")}].` : `Write "${days[0]}".`;
}

const weekday: Schema<Weekday> = noted(choice("Weekday", WEEKDAYS), { advice: weekdayAdvice });

const PACE = "Changing it may let waiting disruption start.\n\nIt replaces no node by itself.";
const ALL_REASONS = "`Unhealthy` is node repair, and needs Karpenter 1.15. Default: all.";
const reason = held(disruptionReason);

const budget = object(
  {
    nodes: defaulted(
      held(budgetNodes),
      KARPENTER_DEFAULTS.nodes,
      "How many nodes may be going at once: a count, or a percentage that is rounded up.",
      PACE,
    ),
    schedule: optional(
      held(budgetSchedule),
      "When the budget starts to apply: cron, in UTC. It needs `duration`. Default: it always applies.",
      PACE,
    ),
    duration: optional(
      held(budgetDuration),
      "How long the budget applies after each start, in hours and minutes. Default: no duration, which only a budget with no `schedule` may have.",
      PACE,
    ),
    reasons: optional(held(list(reason, 0, 50)), `The reasons that it caps.\n\n${ALL_REASONS}`, PACE),
  },
  {
    title: "Budget",
    description:
      "A cap on disruption, whose `nodes` is a string. The lowest that applies wins; where none applies, there is no cap.",
    hints: { timeZone: "Budgets are in UTC. For local time, use disruption.freezes or disruption.windows." },
  },
);

function clock(form: RegExp): ReturnType<typeof held<string>> {
  return held(
    text(
      must(
        CLOCK,
        (time) =>
          !form.test(time) &&
          `${quote(time)} is no time of day here. Write "HH:MM" on the 24-hour clock, such as "08:00"; only an end may be "24:00".`,
      ),
    ),
  );
}

const BY_DATE = "This span comes back every week. For a freeze between two dates, use disruption.datedFreezes.";

const span = object(
  {
    days: optional(held(list(held(weekday), 1)), "The local days on which it starts. Default: every day.", PACE),
    start: required(clock(/^([01]?\d|2[0-3]):[0-5]\d$/), "Its first minute, as `HH:MM`.", PACE),
    end: required(
      clock(/^(([01]?\d|2[0-3]):[0-5]\d|24:00)$/),
      "The minute after its last, which may be the next day.\n\nOne before `start` is on the next day, and an equal one means 24 hours.",
      PACE,
    ),
    timeZone: defaulted(held(timeZone), "UTC", "`UTC`, or Area/City.", PACE),
    reasons: optional(held(list(reason, 1)), `The reasons that it applies to.\n\n${ALL_REASONS}`, PACE),
  },
  {
    title: "TimeSpan",
    description: "A stretch of local time that comes back every week.",
    hints: { firstDay: BY_DATE, lastDay: BY_DATE },
  },
);

const datedFreeze = object(
  {
    firstDay: required(held(date), "Its first day, such as `2026-12-20`.\n\nIt starts when that day starts.", PACE),
    lastDay: required(held(date), "Its last day, which is frozen too.", PACE),
    timeZone: defaulted(held(timeZone), "UTC", "`UTC`, or Area/City.", PACE),
    reasons: optional(held(list(reason, 1)), `The reasons that it applies to.\n\n${ALL_REASONS}`, PACE),
  },
  {
    title: "DatedFreeze",
    description: "A freeze of whole local days, shorter than a year. It comes back every year until you remove it.",
    hints: { start: "Use firstDay.", end: "Use lastDay, which is the last day that is frozen." },
  },
);

const policy = held(consolidationPolicy);
const POLICY = "Which nodes Karpenter removes to save money. Any but `WhenEmpty` evicts running pods.";
const AFTER = "How long a node must be left alone before it is consolidated, or `Never`.";
const CONSOLIDATES = "Changing it may consolidate more nodes.\n\nIt drifts none.";

const common = {
  drift: optional(
    held(choice("Drift", ["whenEmpty", "replace"])),
    "Whether a drifted node stays until it is empty, or its jobs may be evicted.\n\nA node has drifted when it differs from the settings, as after a new image. `whenEmpty` keeps it by a budget of 0 for `Drifted`. Otherwise it is replaced at the pace of the budgets. Default: jobs are evicted, but the guard refuses to drift every node.",
    "Changing it by dropping `whenEmpty` evicts jobs on the kept nodes.\n\nThe guard refuses that unless you write `replace`. Changing it to `whenEmpty` is harmless.",
  ),
  expireAfter: optional(
    held(durationOrNever),
    "How long a node may live, or `Never`. Expiry ignores budgets and freezes. Default: `720h`; `336h` under EKS Auto Mode.",
    REPLACES_NODES,
  ),
  budgets: optional(held(list(budget, 0, MAX_BUDGETS)), "How many nodes may go at once. Default: 10%.", PACE),
  freezes: optional(
    held(list(span, 0, 500)),
    "Local times at which no voluntary disruption starts. Default: none.",
    PACE,
  ),
  datedFreezes: optional(
    held(list(datedFreeze, 0, MAX_BUDGETS)),
    "Days on which no voluntary disruption starts.\n\nKarpenter's schedules have no year, so each comes back every year until you remove it. Default: none.",
    PACE,
  ),
  windows: optional(
    held(list(span, 0, 500)),
    "The only local times at which voluntary disruption starts. Freezes win over them. Default: any time.",
    PACE,
  ),
};

export const poolDisruption = object(
  {
    consolidationPolicy: defaulted(policy, "WhenEmpty", POLICY, CONSOLIDATES),
    consolidateAfter: defaulted(held(durationOrNever), "10m", AFTER, CONSOLIDATES),
    ...common,
  },
  { title: "DisruptionConfig", description: "When Karpenter may remove or replace nodes." },
);

export const flavorDisruption = object(
  {
    consolidationPolicy: optional(policy, `${POLICY} Default: the pool's.`, CONSOLIDATES),
    consolidateAfter: optional(held(durationOrNever), `${AFTER} Default: the pool's.`, CONSOLIDATES),
    ...inherited(common),
  },
  {
    title: "FlavorDisruptionConfig",
    description: "A flavor's own disruption settings. A field that is left out is the pool's.",
  },
);

export type Disruption = Parsed<typeof poolDisruption> & {
  /** No input: whether the pool's release of Karpenter holds node repair to the budgets. */
  hasRepair?: Val<boolean>;
};
export type BudgetInputs = Parsed<typeof budget>;
export type SpanInputs = Parsed<typeof span>;
export type DatedFreeze = Parsed<typeof datedFreeze>;

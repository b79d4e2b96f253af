/** The guard's settings, from the stack's configuration and from the environment. */
import { warningRule, errorRule, type Report } from "../core/findings";
import { quote, series } from "../core/words";

export const BAD_SETTING = errorRule(
  "guard-setting",
  "`workpool:guard` or `WORKPOOL_GUARD` has a value that the guard does not know. Set it to `refuse`, `warn` or `off`.",
);
export const UNGUARDED = warningRule(
  "unguarded",
  "This Pulumi or its backend cannot show a pool its earlier state, so no update is reviewed or refused. A renamed team needs `previousNames`. Upgrade Pulumi, or run `pulumi config set workpool:guard off` to go without the guard.",
);

const MODES = ["refuse", "warn", "off"] as const;
type Mode = (typeof MODES)[number];

export interface GuardSettings {
  mode: Mode;
  /** What the mode would be with no variable. */
  stackMode: Mode;
  tokens: string[];
  /** Whether the tokens are those of the variable, so that the stack's do not count. */
  tokensAreOfVariable: boolean;
}

/** As they are written. A pipeline gives a variable that it has no value for as empty text. */
interface WrittenSettings {
  "workpool:guard"?: string;
  "workpool:accept"?: string;
  WORKPOOL_GUARD?: string;
  WORKPOOL_ACCEPT?: string;
}

export function settingsOf(written: WrittenSettings, report: Report): GuardSettings {
  const textOf = (name: keyof WrittenSettings): string => (written[name] ?? "").trim().toLowerCase();
  const modeOf = (name: keyof WrittenSettings): Mode | undefined => {
    const mode = MODES.find((one) => one === textOf(name));
    if (!mode && textOf(name) !== "")
      report.add(BAD_SETTING, [], `${name} is ${quote(written[name])}. Set it to ${series(MODES)}, or remove it.`);
    return mode;
  };
  const stackMode = modeOf("workpool:guard") ?? "refuse";
  const tokensAreOfVariable = textOf("WORKPOOL_ACCEPT") !== "";
  return {
    mode: modeOf("WORKPOOL_GUARD") ?? stackMode,
    stackMode,
    // A list in the stack's file arrives as JSON.
    tokens: textOf(tokensAreOfVariable ? "WORKPOOL_ACCEPT" : "workpool:accept").match(/\w+/g) ?? [],
    tokensAreOfVariable,
  };
}

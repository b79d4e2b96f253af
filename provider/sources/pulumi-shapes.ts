/** A preview or a stack export may have been edited. A resource that cannot be made out would be lost with no word. */
import type { Fields } from "../core/data";
import { formatPath } from "../core/path";
import { fields, integer, list, needed, text } from "./shape";
import { Unusable } from "./unusable";

interface State {
  urn: string;
  type: string;
  inputs?: Fields;
}

interface Preview {
  steps?: { newState?: State }[];
  changeSummary?: { same?: number };
}

interface Stack {
  deployment: { resources?: State[] };
}

const state = fields<State>({ urn: needed(text), type: needed(text), inputs: fields({}) });

const SHAPES = {
  preview: fields<Preview>({ steps: list(fields({ newState: state })), changeSummary: fields({ same: integer }) }),
  stack: fields<Stack>({ deployment: needed(fields<Stack["deployment"]>({ resources: list(state) })) }),
};

export function checkPulumiJson(type: keyof typeof SHAPES, value: Fields, file: string): void {
  const misfit = SHAPES[type].misfit(value);
  if (!misfit) return;
  throw new Unusable(
    `${file}: ${formatPath(misfit.path)} has to be ${misfit.expected}. Give the ${type} as Pulumi printed it.`,
  );
}

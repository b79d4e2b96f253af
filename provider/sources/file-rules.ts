/** Rules on how a file is written. */
import { warningRule } from "../core/findings";

export const UNSUPPORTED_YAML = warningRule(
  "unsupported-yaml",
  "Pulumi or kubectl would refuse or drop this YAML. The commands read it all the same, as they do an alias in a pool's inputs. Write it as the message says.",
);
export const MISREAD = warningRule(
  "misread-value",
  "An unquoted value is not read as it is spelt. For example, `0100` is the number 64, and `1.0` loses its zero. Put text in quotes, and write a number without a leading zero.",
);
export const DUPLICATE_KEY = warningRule(
  "duplicate-key",
  "A map of a manifest sets one key twice. With kubectl, the later value silently wins. Remove one.",
);
export const UNFILLED_VARIABLE = warningRule(
  "unfilled-variable",
  "A manifest still holds a `${VARIABLE}`, which kubectl would apply as it stands. Fill it in first, for example with `envsubst`.",
);
export const UNRENDERED_TEMPLATE = warningRule(
  "unrendered-template",
  "A manifest still holds a Helm or Terraform expression, which kubectl would apply as it stands. Give the rendered manifest.",
);
export const NOT_READ = warningRule(
  "not-read",
  "The file holds no objects that can be read as they stand. It may be a kustomization or a Helm chart. Give the manifests that it makes.",
);

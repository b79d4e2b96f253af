/** Auto Mode's node class. Its CRD is not public, so its spec is passed on as it is. */
import { AUTO_MODE } from "../../clouds/aws/cloud";
import { freeForm, type Parsed } from "../../core/schema";
import { fields } from "../fields";
import type { Kind } from "../kind";
import { ENVELOPE, checkNameOnNodes } from "../metadata";

const schema = fields({ ...ENVELOPE, spec: freeForm });

export const AUTO_MODE_NODE_CLASS: Kind<Parsed<typeof schema>> = {
  group: AUTO_MODE.group,
  name: AUTO_MODE.kind,
  versions: ["v1"],
  schema: () => schema,
  check: ({ metadata }, { report }) => checkNameOnNodes(metadata, report),
};

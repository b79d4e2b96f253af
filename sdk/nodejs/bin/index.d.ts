export { ProviderArgs } from "./provider";
export type Provider = import("./provider").Provider;
export declare const Provider: typeof import("./provider").Provider;
export { WorkPoolArgs } from "./workPool";
export type WorkPool = import("./workPool").WorkPool;
export declare const WorkPool: typeof import("./workPool").WorkPool;
export * from "./types/enums";
import * as types from "./types";
export { types, };

/** The names by which programs know this package. */
export const TYPE = "workpool:index:WorkPool";
/** Children that exist only in a stack's state. They are in no schema, since only the component makes them. */
export const PROTECTION = "workpool:index:Protection";
export const INSTANCE_TYPES = "workpool:index:InstanceTypes";
export const NAMED_KUEUE = "workpool:index:KueueVersion";
export const ACCEPTANCE = "workpool:index:Acceptance";
/** Ends the name of the child that reads a live object before the pool adopts it. */
export const AS_FOUND = " (as found)";
/** The output that a pool stores for its guard, and gives to no program. */
export const STORED_PLAN = "__plan";
export const NODE_SDK = "@workpool/workpool";

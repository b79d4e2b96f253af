/** The names by which programs know this package. */
export const TYPE = "workpool:index:WorkPool";
export const NODE_SDK = "@workpool/workpool";

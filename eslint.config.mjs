import js from "@eslint/js";
import tseslint from "typescript-eslint";

/** The folders of provider/. Each imports only from the layers before its own. */
const LAYERS = [
  ["core"],
  ["units"],
  ["clouds"],
  ["kinds"],
  ["model"],
  ["scheduler"],
  ["rules"],
  ["pool"],
  ["sources"],
  ["live"],
  ["review", "status", "import", "simulate"],
  ["guard"],
  ["pulumi", "cli"],
];
/** The folders of provider/pool. Each may import from nodes/, and from no other. */
const SUBJECTS = ["nodes", "queues", "leases", "ingress", "experiments", "patches"];

function forbid(files, folders, packages = "^@pulumi/") {
  const patterns = [
    { regex: `^(\\.\\./)+(${folders.join("|")})/`, message: "See the layers in docs/architecture.md." },
    { regex: packages, message: "Only pulumi/ knows Pulumi, and only pool/pods.ts knows kubernetesx." },
  ];
  return { files: [`provider/${files}`], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

function closedTo(folder) {
  const own = LAYERS.findIndex((layer) => layer.includes(folder));
  return LAYERS.slice(own)
    .flat()
    .filter((other) => other !== folder);
}

const ONE_NAME = "Declare or assign one name a line.";
/** Ways to pack several ideas into one line. */
const PACKED = [
  { selector: "VariableDeclarator[id.type='ArrayPattern'] > ArrayExpression.init", message: ONE_NAME },
  {
    selector:
      "VariableDeclarator[id.type='ArrayPattern'] > :matches(ConditionalExpression, TSAsExpression).init > ArrayExpression",
    message: ONE_NAME,
  },
  {
    selector:
      "VariableDeclarator[id.type='ArrayPattern'] > .init[callee.object.type='ArrayExpression'][callee.property.name='map']",
    message: ONE_NAME,
  },
  { selector: "AssignmentExpression[left.type='ArrayPattern'] > ArrayExpression.right", message: ONE_NAME },
  {
    selector: "TemplateLiteral ConditionalExpression",
    message: "Name the phrase first, or write each sentence whole.",
  },
];

export default tseslint.config(
  { ignores: ["dist", "sdk", "release", ".workpool"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ["provider/**/*.ts", "tools/**/*.ts", "action/**/*.ts"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/no-require-imports": ["error", { allowAsImport: true }],
      "no-nested-ternary": "error",
      "no-restricted-syntax": ["error", ...PACKED],
    },
  },
  { rules: { "max-lines": ["error", 400] } },
  {
    files: ["**/*.js", "**/*.cjs"],
    languageOptions: { sourceType: "commonjs", globals: { process: "readonly" } },
    rules: { "@typescript-eslint/no-require-imports": "off" },
  },
  ...LAYERS.flat().map((folder) => forbid(`${folder}/**`, closedTo(folder))),
  ...SUBJECTS.map((subject) => forbid(`pool/${subject}/**`, [...closedTo("pool"), ...SUBJECTS.slice(1)])),
  forbid("pool/pods.ts", closedTo("pool"), "^@pulumi/(?!kubernetesx)"),
  forbid("pulumi/**", closedTo("pulumi"), "^@pulumi/kubernetesx"),
);

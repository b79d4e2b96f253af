import { expect, test } from "vitest";
import { historyIn } from "../../../provider/simulate/history/read";
import { historyText } from "../../../provider/simulate/history/write";
import { ONE } from "../../../provider/units/quantity";

const HEADER = "name,namespace,queue,submit,duration,pods,cpu,nvidia.com/gpu";
const ROWS = ["one,a,ml,0,60,2,1.5,8", "two,b,ml,10,1200,,4,"];
const CLEAN = [HEADER, ...ROWS, ""].join("\n");

const read = (text) => historyIn({ name: "in.csv", text, garbled: false });
const withRow = (row, header = HEADER) => [header, ROWS[0], row].join("\n");

test("a row is a job, and an empty cell is the default", () => {
  expect(read(CLEAN).jobs).toMatchObject([
    { name: "one", submit: 0, duration: 60, priority: 0, podSets: [{ count: 2, requests: { cpu: (3n * ONE) / 2n } }] },
    { name: "two", podSets: [{ count: 1 }] },
  ]);
  expect(read(CLEAN).jobs[1].podSets[0].requests).toEqual({ cpu: 4n * ONE });
});

test.each(
  Object.entries({
    "Windows line ends": CLEAN.replaceAll("\n", "\r\n"),
    "semicolons and decimal commas": CLEAN.replaceAll(",", ";").replace("1.5", "1,5"),
    tabs: CLEAN.replaceAll(",", "\t"),
    "spaces after the commas": CLEAN.replaceAll(",", ", "),
    "quotes around every cell": CLEAN.replace(/[^,\n]+/g, '"$&"'),
    "a title and empty rows": `Jobs of March,,,,,,,\n,,,,,,,\n${CLEAN}\n,,,,,,,\n`,
    "a line that names the separator": `sep=;\n${CLEAN.replaceAll(",", ";")}`,
    "capitals in the header": CLEAN.replace("name,namespace", "Name,NAMESPACE").replace("cpu", "CPU"),
    "a header all in capitals": CLEAN.replace(HEADER, HEADER.toUpperCase()),
    "capitals in a team and a queue": CLEAN.replace("a,ml", "A,Ml"),
    "whole numbers with decimals": CLEAN.replace("0,60,2,", "0.0,60.0,2.0,"),
    "a column of one's own": [`${HEADER},user`, ...ROWS.map((row) => `${row},"Doe, J."`)].join("\n"),
    "two files that were joined": [HEADER, ROWS[0], HEADER, ROWS[1]].join("\n"),
  }),
)("with %s it is the same", (_, text) => {
  expect(read(text).jobs).toEqual(read(CLEAN).jobs);
});

test.each([
  [
    withRow('two,b,ml,10,"1,200",1,4,'),
    /row 3: The column "duration" holds "1,200". That may have decimals or thousands/,
  ],
  [withRow("two,b,ml,10,1.200,1,4,").replaceAll(",", ";"), /row 3: .*decimals or thousands/],
  [withRow("two,b,ml,10,1,200,1,4,8"), /row 3: It has 9 cells, and the header 8/],
  [withRow("two,b,ml,10,0:20:00,1,4,"), /row 3: .*"0:20:00".*seconds/],
  [withRow("two,b,ml,10,-5,1,4,"), /row 3: .*"duration"/],
  [withRow("two,b,ml,01/02/2027 10:00,5,1,4,"), /row 3: .*year first/],
  [withRow("two,b,ml,1798761600000,5,1,4,"), /row 3: .*"submit"/],
  [withRow("two,b,ml,2027-01-02T10:00:00Z,5,1,4,"), /row 3: .*The rows above have seconds/],
  [withRow("two,b,ml,10,5,1.5,4,"), /row 3: .*"pods"/],
  [withRow("two,b,ml,10,5,1,four,"), /row 3: The column "cpu" holds "four"/],
  [withRow("Total,,,,1260,,,"), /row 3: The column "namespace" is empty/],
  [withRow("two,b,ml,10,5"), /row 3: It has 5 cells, and the header 8/],
  [withRow('"two,b,ml,10,5,1,4,'), /row 3: A quote is not closed/],
  [withRow(ROWS[0]), /row 3: It has the namespace, name and time of row 2/],
  [CLEAN.replace("cpu", "memory"), /row 2: .*would be 1.5 bytes/],
  [CLEAN.replace("nvidia.com/gpu", "gpus"), /row 1: The column "gpus" would not be read. Call it "nvidia.com\/gpu"/],
  [CLEAN.replace("pods", "pod"), /row 1: The column "pod" would not be read/],
  [CLEAN.replace("pods", "NNodes"), /row 1: The column "NNodes" would not be read. Call it "pods"/],
  [withRow("two,b,ml,10,5,0,4,"), /row 3: The column "pods" holds "0"/],
  [CLEAN.replace("namespace", "team"), /row 1: There is no column "namespace"/],
  [CLEAN.replace("pods", "cpu"), /row 1: The column "cpu" is there twice/],
  [`${HEADER}\none,a,ml,46447.25,60,1,1,`, /a spreadsheet's dates as days/],
  [HEADER, /a header and no job/],
  ["", /it has no header/],
])("refusal %#", (text, message) => {
  expect(() => read(text)).toThrow(message);
  expect(() => read(text)).toThrow(/^in\.csv: /);
});

test("a history above the limit is refused at the row that passes it", () => {
  const rows = Array.from({ length: 250_001 }, (_, i) => `job,a,ml,${i},60,1,1,`);
  expect(() => read([HEADER, ...rows].join("\n"))).toThrow(/row 250002: A history has 250000 jobs at most/);
});

test("a time counts from its offset, and with none from UTC", () => {
  const submitOf = (time) => read(`${HEADER}\none,a,ml,${time},60,1,1,`).jobs[0].submit;
  const times = ["2027-03-01T12:30:00+01:00", "2027-03-01 13:30:00+02", "2027-03-01 11:30", "2027-03-01T11:30:00.000Z"];
  expect(new Set(times.map(submitOf))).toEqual(new Set([Date.UTC(2027, 2, 1, 11, 30) / 1000]));
});

test("rows of one job are its pod sets, and have to agree on the rest", () => {
  const header = "name,namespace,queue,submit,duration,podSet,cpu";
  const { jobs } = read(`${header}\nray,a,ml,0,60,head,1\nray,a,ml,0,60,workers,8\nray,a,ml,99,60,head,1`);
  expect(jobs.map(({ podSets }) => podSets.map(({ name }) => name))).toEqual([["head", "workers"], ["head"]]);
  expect(() => read(`${header}\nray,a,ml,0,60,head,1\nray,a,ml,0,61,workers,8`)).toThrow(/row 3: .*another duration/);
});

test("what is written is read back whole, and no cell is a formula", () => {
  const requests = { cpu: ONE / 2n, memory: 2n ** 30n * ONE };
  const pods = {
    ...{ name: "main", count: 3, requests, nodeRequests: requests },
    nodeSelector: { "example.com/a": "b", c: "" },
    affinity: [[{ key: "zone", operator: "In", values: ["x", "y"] }]],
    tolerations: [{ operator: "Exists" }, { key: "k", operator: "Equal", value: "v", effect: "NoSchedule" }],
    topology: { level: "example.com/rack", required: false },
  };
  const job = {
    namespace: "a",
    queue: "@ml",
    submit: 1e9,
    duration: 5,
    includesStartup: true,
    priority: -3,
    podSets: [pods],
  };
  const jobs = ['=HYPERLINK("x","y")', "+1", "-1,2"].map((name) => ({ ...job, name }));

  const text = historyText(jobs);
  expect(read(text).jobs).toEqual(jobs);
  expect(text).not.toMatch(/(^|,)"?[=+@]|^"?-/m);
});

// A CronJob's schedule, as the server's cron library reads it.

const FIELDS = [
  { name: "minute", least: 0, most: 59, words: [] },
  { name: "hour", least: 0, most: 23, words: [] },
  { name: "day of the month", least: 1, most: 31, words: [] },
  { name: "month", least: 1, most: 12, words: "jan feb mar apr may jun jul aug sep oct nov dec".split(" ") },
  { name: "day of the week", least: 0, most: 6, words: "sun mon tue wed thu fri sat".split(" ") },
];
const MACRO =
  /^@(?:yearly|annually|monthly|weekly|daily|midnight|hourly|every [-+]?(?:0|(?:(?:\d+\.?\d*|\.\d+)(?:ns|us|µs|μs|ms|s|m|h))+))$/;

/** What is wrong with it, as the end of a sentence. */
export function scheduleProblem(schedule: string): string | undefined {
  if (schedule.startsWith("@")) return MACRO.test(schedule) ? undefined : "is not a macro such as @daily or @every 1h";
  const parts = schedule.trim().split(/\s+/);
  if (parts.length !== FIELDS.length)
    return "does not have five fields: minute, hour, day of the month, month and day of the week";
  const bad = FIELDS.find(
    (field, index) => !parts[index]?.split(",").every((part) => part === "" || isRange(part, field)),
  );
  return bad && `has a bad ${bad.name}, which runs from ${bad.least} to ${bad.most}`;
}

function isRange(text: string, { least, most, words }: (typeof FIELDS)[number]): boolean {
  const [span = "", step = "1", ...extra] = text.split("/");
  if (extra.length > 0 || !/^\+?0*[1-9]\d*$/.test(step)) return false;
  if (/^[*?](?:-|$)/.test(span)) return true;
  const ends = span
    .toLowerCase()
    .split("-")
    .map((end) => (/^\+?\d+$/.test(end) ? Number(end) : words.includes(end) ? words.indexOf(end) + least : Number.NaN));
  const [start = Number.NaN, end = start] = ends;
  return ends.length <= 2 && least <= start && start <= end && end <= most;
}

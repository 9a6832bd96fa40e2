// Helm's `semverCompare`, for a cluster of which only the minor release is known.

const CONSTRAINT = /(>=|<=|!=|[<>=^~]?)\s*v?(\d+)(?:\.(\d+|[x*]))?(?:\.(\d+|[x*]))?(?:-[\w.]+)?/g;

/** Undefined for a constraint that is not understood. The patch level counts as 0, as in `helm template`. */
export function semverCompare(constraint: string, version: string): boolean | undefined {
  const own = /^v?(\d+)\.(\d+)(?:\.(\d+))?/
    .exec(version)
    ?.slice(1)
    .map((part) => Number(part ?? 0));
  const ranged = constraint.replace(/(\S+) +- +(\S+)/g, ">=$1 <=$2");
  if (!own || !/^[\s,|]*$/.test(ranged.replace(CONSTRAINT, ""))) return undefined;
  return ranged.split("||").some((alternative) =>
    [...alternative.matchAll(CONSTRAINT)].every(([, operator = "", ...written]) => {
      const parts = written.map(Number).filter((part) => !Number.isNaN(part));
      const order = (count: number) =>
        parts
          .slice(0, count)
          .map((part, index) => Number(own[index]) - part)
          .find(Boolean) ?? 0;
      if (operator === "^" || operator === "~") return order(3) >= 0 && order(operator === "^" ? 1 : 2) === 0;
      return compare(operator, order(3));
    }),
  );
}

export function compare(operator: string, order: number): boolean {
  if (operator === "!=") return order !== 0;
  return (
    (order === 0 && !/^[<>]$/.test(operator)) ||
    (order < 0 && operator[0] === "<") ||
    (order > 0 && operator[0] === ">")
  );
}

// IP addresses and ranges, read as leniently as the server reads them: it allows leading zeros.
import { format } from "./syntax.ts";

interface Range {
  readonly bits: 32 | 128;
  readonly address: bigint;
  readonly prefix: number;
}

export function parseIP(text: string): Range | undefined {
  const address = text.includes(":") ? parseV6(text) : parseV4(text);
  if (address === undefined) return undefined;
  const isV4 = !text.includes(":") || address >> 32n === 0xffffn;
  return isV4 ? { bits: 32, address: address & 0xffffffffn, prefix: 32 } : { bits: 128, address, prefix: 128 };
}

function parseV4(text: string): bigint | undefined {
  const parts = /^\d+\.\d+\.\d+\.\d+$/.test(text) ? text.split(".").map(Number) : [256];
  return parts.some((part) => part > 255) ? undefined : parts.reduce((sum, part) => (sum << 8n) + BigInt(part), 0n);
}

function parseV6(text: string): bigint | undefined {
  const hex = text.replace(
    /(?<=:)\d+\.[\d.]+$/,
    (tail) => parseV4(tail)?.toString(16).padStart(8, "0").replace(/.{4}/, "$&:") ?? "x",
  );
  const [head = [], tail, ...more] = hex.split("::").map((half) => (half === "" ? [] : half.split(":")));
  const missing = 8 - head.length - (tail?.length ?? 0);
  if (more.length > 0 || (tail ? missing < 1 : missing !== 0)) return undefined;
  const groups: string[] = [...head, ...Array(missing).fill("0"), ...(tail ?? [])];
  if (!groups.every((group) => /^0*[\da-f]{1,4}$/i.test(group))) return undefined;
  return groups.reduce((sum, group) => (sum << 16n) + BigInt(`0x${group}`), 0n);
}

export function parseCIDR(text: string): Range | undefined {
  const [, address = "", digits] = /^([^/]+)\/(\d+)$/.exec(text) ?? [];
  const parsed = parseIP(address);
  const written = address.includes(":") ? 128 : 32;
  if (!parsed || Number(digits) > written) return undefined;
  return { ...parsed, prefix: Math.max(0, Number(digits) - (written - parsed.bits)) };
}

export function isInside(inner: Range, outer: Range): boolean {
  const shift = BigInt(outer.bits - outer.prefix);
  return inner.bits === outer.bits && inner.prefix > outer.prefix && inner.address >> shift === outer.address >> shift;
}

const SPECIAL = /* unspecified, loopback and link-local */ [
  ...["0.0.0.0/32", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/24"],
  ...["::/127", "fe80::/10", "ff02::/16"],
];

export const ip = format("address", "an IP address, such as 10.0.0.1", (text) => !!parseIP(text));
export const cidr = format("address", "a range in CIDR notation, such as 10.0.0.0/16", (text) => !!parseCIDR(text));
export const routableIP = format(
  "address",
  "an IP address that is not a loopback, link-local or zero address",
  (text) => {
    const parsed = parseIP(text);
    return !!parsed && !SPECIAL.some((range) => isInside({ ...parsed, prefix: Infinity }, parseCIDR(range) as Range));
  },
);

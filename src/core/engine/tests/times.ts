/** Tells a time that has moved with the clock from one that has changed. */
import { matching } from '../../capture/masking/rules/patterns';
import { namesMeasure } from './names';

const [SECOND, MINUTE, DAY] = [1000, 60_000, 86_400_000];
/** A server's clock is not quite ours. */
const SLACK = 10 * SECOND;
/** Every time zone is a multiple of this from every other. */
const ZONE_STEP = 15 * MINUTE;
/** Only a number this near to the present is taken for a time. */
const EPOCH_RANGE = 400 * DAY;

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}';
const DATE = matching(
  /\d{4}-\d\d-\d\d/, // 2026-07-28
  /\d\d?[/.]\d\d?[/.]\d{4}/, // 7/28/2026, 28.7.2026
  new RegExp(String.raw`(?:[A-Z][a-z]{2,8},? )?(?:\d\d? ${MONTH}|${MONTH} \d\d?,?) \d{4}`), // Tue, 28 Jul 2026
).source;
const CLOCK = String.raw`\d\d?:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:\s[AP]M)?(?: ?(?:Z|GMT|UTC))?(?:[+-]\d\d:?\d\d)?`;
const EPOCH = String.raw`1\d{9}(?:\d{3})?(?:\.\d{1,9})?`;

export const TIME = String.raw`(?:(?:${DATE})(?:(?:T|,? (?:at )?)${CLOCK})?|${CLOCK}|${EPOCH})(?![\w-])`;

export const DURATION = String.raw`\d{1,12}(?:\.\d{1,20})? ?(?:ms|µs|s|milliseconds|seconds)(?![\w-])`;

const [IS_TIME, IS_CLOCK, IS_EPOCH, IS_DURATION] = [TIME, CLOCK, EPOCH, DURATION].map(
  (source) => new RegExp(`^(?:${source})$`),
);

/** Whether a member says how long the server took. */
export const isMeasure = (value: string, key: string): boolean =>
  namesMeasure(key) && /^\d[\d.e-]*$/.test(value);

/** Whether a token of prose says how long the server took. "In 30 seconds" may be a promise, but "in 0.3 s" is not. */
export const isTiming = (token: string, name: string): boolean =>
  IS_DURATION!.test(token) &&
  (namesMeasure(name) || (/^(?:in|time|duration)$/.test(name) && /[.mµ]/.test(token)));

/** From when to when, in milliseconds since 1970. */
export type Span = [from: number, to: number];

/** When a call ran, and when its session began, in the capture and now. */
export interface Clocks {
  recorded: Span;
  now: Span;
  sessionThen: number;
  sessionNow: number;
}

interface Time {
  value: number;
  resolution: number;
  hasZone: boolean;
  /** It says the time only up to a multiple of this, since it has no date. */
  period?: number | undefined;
}

function timeIn(text: string, near: number, isDayFirst = false): Time | undefined {
  if (!IS_TIME!.test(text)) return undefined;
  if (IS_EPOCH!.test(text)) {
    const value = Number(text) * (Number(text) < 1e11 ? SECOND : 1);
    return Math.abs(value - near) < EPOCH_RANGE ? { value, resolution: SECOND, hasZone: true } : undefined;
  }
  const isClock = IS_CLOCK!.test(text);
  const dated = isClock
    ? `1 Jan 2000 ${text}`
    : text.replace(/^(\d\d?)[/.](\d\d?)[/.]/, isDayFirst ? '$2/$1/' : '$1/$2/');
  const value = Date.parse(dated.replace(/\s(?:at )?/g, ' '));
  const hasZone = /(?:Z|GMT|UTC|[+-]\d\d:?\d\d)$/.test(text) && text.includes(':');
  const resolution = /:\d\d:/.test(text) ? SECOND : text.includes(':') ? MINUTE : DAY;
  return Number.isNaN(value) ? undefined : { value, resolution, hasZone, period: isClock ? DAY : undefined };
}

function isWithin(value: number, [from, to]: Span, margin: number, period?: number): boolean {
  const [offset, length] = [value - from + margin, to - from + 2 * margin];
  return period ? ((offset % period) + period) % period <= length : offset >= 0 && offset <= length;
}

/** Whether a time to the second is a reading of the clock during a span, in whatever zone. */
const isReading = ({ value, resolution, period }: Time, span: Span): boolean =>
  resolution === SECOND &&
  (period !== undefined || isWithin(value, span, DAY)) &&
  isWithin(value, span, SLACK, ZONE_STEP);

/** Whether a time that names no zone is a reading of the clock during a span, in UTC or here. */
function isOwnReading({ value, hasZone, period }: Time, span: Span): boolean {
  const inUtc = value - new Date(value).getTimezoneOffset() * MINUTE;
  const zones = [0, new Date(span[0]).getTimezoneOffset() * MINUTE];
  return !hasZone && zones.some((zone) => isWithin(inUtc + zone, span, SLACK, period));
}

/** Whether a timestamp was read from a clock, and not typed into a server's data. */
const isStamped = ({ value, resolution }: Time, [from, to]: Span): boolean =>
  resolution !== DAY && value <= to + SLACK && (value >= from - SLACK || value % MINUTE !== 0);

/** The midnights between two moments, in UTC and here. */
const daysBetween = (from: number, to: number): number[] =>
  [0, new Date(to).getTimezoneOffset() * MINUTE].map(
    (zone) => Math.floor((to - zone) / DAY) - Math.floor((from - zone) / DAY),
  );

function hasMoved(a: Time | undefined, b: Time | undefined, clocks: Clocks, isStamp: boolean): boolean {
  const { recorded: then, now, sessionThen, sessionNow } = clocks;
  if (!a || !b || a.resolution !== b.resolution || a.period !== b.period) return false;
  const shift = b.value - a.value;
  if (a.resolution === DAY) return daysBetween(then[0], now[0]).includes(Math.round(shift / DAY));
  if (isStamp && isStamped(b, [then[0], now[1]])) return true;
  if (isWithin(shift, [now[0] - then[1], now[1] - then[0]], a.resolution + SLACK, a.period)) return true;
  // The capture may be from a machine in another zone.
  if (isReading(a, then) && isOwnReading(b, now)) return true;
  // An earlier call may have stored it.
  const isDuring = ({ value, period }: Time, span: Span): boolean => !period && isWithin(value, span, SLACK);
  return isDuring(a, [sessionThen, then[1]]) && isDuring(b, [sessionNow, now[1]]);
}

/** 2/1/2027 is in February or in January. */
const DAY_FIRST = [false, true];

/** With `isStamp`, the name says that it is a timestamp, such as `updatedAt`. */
export const movedWithClock = (before: string, after: string, clocks: Clocks, isStamp: boolean): boolean =>
  DAY_FIRST.some((order) =>
    hasMoved(timeIn(before, clocks.recorded[0], order), timeIn(after, clocks.now[0], order), clocks, isStamp),
  );

/** From one sample: a time that nobody would have chosen, such as now or an hour from now, to the second. */
export const followsClock = (text: string, span: Span, isStamp: boolean): boolean =>
  DAY_FIRST.some((order) => {
    const time = timeIn(text, span[0], order);
    if (!time) return false;
    const { value, resolution } = time;
    if (resolution === DAY) return isWithin(value, [span[0] - DAY, span[1]], 0);
    if (isStamp && isStamped(time, span)) return true;
    if (resolution !== SECOND) return false;
    // People choose 10:00:00 and 23:59:59.
    if (/(?::00(?:\.0+)?|:59:59(?:\.9+)?)(?![\d:.])/.test(text.replace(/[+-]\d\d:\d\d$/, '')))
      return isWithin(value, span, SLACK) || isOwnReading(time, span);
    const isNear = !time.period && isWithin(value, span, 4 * ZONE_STEP);
    return isWithin(value, span, SLACK, isNear ? MINUTE : ZONE_STEP);
  });

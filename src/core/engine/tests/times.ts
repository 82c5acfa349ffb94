/** Tells a time that has moved with the clock from one that has changed. */
import { matching } from '../../capture/masking/rules/patterns';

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
  /\d\d?\/\d\d?\/\d{4}/, // 7/28/2026
  new RegExp(String.raw`(?:[A-Z][a-z]{2,8},? )?(?:\d\d? ${MONTH}|${MONTH} \d\d?,?) \d{4}`), // Tue, 28 Jul 2026
).source;
const CLOCK = String.raw`\d\d?:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:\s[AP]M)?(?: ?(?:Z|GMT|UTC))?(?:[+-]\d\d:?\d\d)?`;
const EPOCH = String.raw`1\d{9}(?:\d{3})?(?:\.\d{1,9})?`;

export const TIME = String.raw`(?:(?:${DATE})(?:(?:T|,? )${CLOCK})?|${CLOCK}|${EPOCH})(?![\w-])`;

const [IS_TIME, IS_CLOCK, IS_EPOCH] = [TIME, CLOCK, EPOCH].map((source) => new RegExp(`^(?:${source})$`));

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
  /** It says the time only up to a multiple of this, since it has no date or no zone. */
  period?: number | undefined;
}

function timeIn(text: string, near: number): Time | undefined {
  if (!IS_TIME!.test(text)) return undefined;
  if (IS_EPOCH!.test(text)) {
    const value = Number(text) * (Number(text) < 1e11 ? SECOND : 1);
    return Math.abs(value - near) < EPOCH_RANGE ? { value, resolution: SECOND } : undefined;
  }
  const isClock = IS_CLOCK!.test(text);
  const value = Date.parse((isClock ? `1 Jan 2000 ${text}` : text).replace(/\s/g, ' '));
  const resolution = /:\d\d:/.test(text) ? SECOND : text.includes(':') ? MINUTE : DAY;
  return Number.isNaN(value) ? undefined : { value, resolution, period: isClock ? DAY : undefined };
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

/** The midnights between two moments, in UTC and here. */
const daysBetween = (from: number, to: number): number[] =>
  [0, new Date(to).getTimezoneOffset() * MINUTE].map(
    (zone) => Math.floor((to - zone) / DAY) - Math.floor((from - zone) / DAY),
  );

/** With `isStamp`, the name says that it is a timestamp, so any two times will do. */
export function movedWithClock(before: string, after: string, clocks: Clocks, isStamp: boolean): boolean {
  const { recorded: then, now, sessionThen, sessionNow } = clocks;
  const [a, b] = [timeIn(before, then[0]), timeIn(after, now[0])];
  if (!a || !b || a.resolution !== b.resolution || a.period !== b.period) return false;
  if (isStamp) return true;
  const shift = b.value - a.value;
  if (a.resolution === DAY) return daysBetween(then[0], now[0]).includes(Math.round(shift / DAY));
  if (isWithin(shift, [now[0] - then[1], now[1] - then[0]], a.resolution + SLACK, a.period)) return true;
  if (isReading(a, then) && isReading(b, now)) return true;
  // An earlier call may have stored it.
  const isDuring = ({ value, period }: Time, span: Span): boolean => !period && isWithin(value, span, SLACK);
  return isDuring(a, [sessionThen, then[1]]) && isDuring(b, [sessionNow, now[1]]);
}

/** From one sample: a time that nobody would have chosen, such as now or an hour from now, to the second. */
export function followsClock(text: string, span: Span, isStamp: boolean): boolean {
  const time = timeIn(text, span[0]);
  if (!time || isStamp) return time !== undefined;
  if (time.resolution === DAY) return isWithin(time.value, [span[0] - DAY, span[1]], 0);
  const isRound = /:00(\.0+)?(?![\d:.])/.test(text.replace(/[+-]\d\d:\d\d$/, ''));
  return (
    isWithin(time.value, span, SLACK, MINUTE) &&
    (!isRound || isReading(time, span)) &&
    time.resolution === SECOND
  );
}

/** For `node --import`. It samples, since the system's own maximum counts the process that started it. */
export const PRINT_PEAK = `data:text/javascript,let peak = 0;
  const sample = () => (peak = Math.max(peak, process.memoryUsage.rss()));
  setInterval(sample, 20).unref();
  process.on('exit', () => console.error('peak ' + sample()));`;

export const megabytesIn = (stderr) => /peak (\d+)/.exec(stderr)?.[1] / 1e6;

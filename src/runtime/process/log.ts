export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;

export type LogLevel = (typeof LOG_LEVELS)[number];

type Fields = Readonly<Record<string, unknown>>;

export interface Logger extends Record<LogLevel, (message: string, fields?: Fields) => void> {
  /** A logger that adds these fields to every line. */
  with(fields: Fields): Logger;
}

/** One JSON object a line, with controller-runtime's keys: `level`, `ts` and `msg`. */
export function jsonLogger(least: LogLevel, write: (line: string) => void, context: Fields = {}): Logger {
  const at = (level: LogLevel) => (msg: string, fields?: Fields) => {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(least)) return;
    write(`${JSON.stringify({ level, ts: new Date().toISOString(), msg, ...context, ...fields })}\n`);
  };
  return {
    debug: at('debug'),
    info: at('info'),
    warn: at('warn'),
    error: at('error'),
    with: (fields) => jsonLogger(least, write, { ...context, ...fields }),
  };
}

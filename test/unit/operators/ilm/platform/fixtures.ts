export const live = ({ apiVersion, kind }, status?, spec = {}): any => ({
  apiVersion,
  kind,
  metadata: { name: 'x', namespace: 'ns', generation: 2 },
  spec,
  status,
});

/** Each condition is `Type Status Reason`, with any further fields after it. */
export const says = (...all: (string | [string, object])[]) => ({
  conditions: all.map((each) => {
    const [text, more] = typeof each === 'string' ? [each, {}] : each;
    const [type, status, reason] = text.split(' ');
    return { type, status, reason, ...more };
  }),
});

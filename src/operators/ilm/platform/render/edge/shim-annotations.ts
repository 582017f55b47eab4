import type { Certificate } from '../../../../../../imports/cert-manager';
import type { FieldProblem } from '../../../../../definition/kind';
import { isJsonObject, type JsonObject, mergePatch } from '../../../../../core/json';
import type { PlatformSpec } from '../../schema';

/** cert-manager's annotations for an Ingress. They shape our Certificate as they would one that its ingress shim made. */

const SHIM = 'cert-manager.io';
const ACME = 'acme.cert-manager.io';

/** A reader gives undefined for a value that it cannot read. */
type Reader = (value: string) => unknown;

const text: Reader = (value) => value;
const integer: Reader = (value) => (/^\d+$/.test(value) ? Number(value) : undefined);
/** One line of CSV, in which quotation marks protect a comma. */
const csv: Reader = (value) =>
  [...value.matchAll(/(?:^|,)(?:"((?:[^"]|"")*)"|([^,]*))/g)].map(
    ([, quoted, plain]) => quoted?.replaceAll('""', '"') ?? plain,
  );
const jsonObject: Reader = (value) => {
  try {
    const parsed: unknown = JSON.parse(value);
    return isJsonObject(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
};

const SPEC_FIELDS: Record<string, [field: string, read: Reader]> = {
  'common-name': ['commonName', text],
  'email-sans': ['emailAddresses', (value) => value.split(',')],
  'subject-organizations': ['subject.organizations', csv],
  'subject-organizationalunits': ['subject.organizationalUnits', csv],
  'subject-countries': ['subject.countries', csv],
  'subject-provinces': ['subject.provinces', csv],
  'subject-localities': ['subject.localities', csv],
  'subject-postalcodes': ['subject.postalCodes', csv],
  'subject-streetaddresses': ['subject.streetAddresses', csv],
  'subject-serialnumber': ['subject.serialNumber', text],
  duration: ['duration', text],
  'renew-before': ['renewBefore', text],
  'renew-before-percentage': ['renewBeforePercentage', integer],
  usages: ['usages', (value) => value.split(',').map((usage) => usage.trim())],
  'revision-history-limit': ['revisionHistoryLimit', integer],
  'private-key-algorithm': ['privateKey.algorithm', text],
  'private-key-encoding': ['privateKey.encoding', text],
  'private-key-size': ['privateKey.size', integer],
  'private-key-rotation-policy': ['privateKey.rotationPolicy', text],
  'secret-template': ['secretTemplate', jsonObject],
};

function ingressAnnotations({ edge }: PlatformSpec): Record<string, string> {
  return (edge?.type === 'ingress' && edge.annotations) || {};
}

function givenFields(spec: PlatformSpec): { annotation: string; field: string; value: unknown }[] {
  const given = ingressAnnotations(spec);
  return Object.entries(SPEC_FIELDS).flatMap(([name, [field, read]]) => {
    const annotation = `${SHIM}/${name}`;
    return given[annotation] === undefined ? [] : [{ annotation, field, value: read(given[annotation]) }];
  });
}

export function annotatedSpec(spec: PlatformSpec): Partial<Certificate['spec']> {
  return givenFields(spec)
    .filter(({ value }) => value !== undefined)
    .map(({ field, value }) => field.split('.').reduceRight((inner, key) => ({ [key]: inner }), value))
    .reduce<JsonObject>((all, one) => mergePatch(all, one) as JsonObject, {});
}

/** The Certificate's annotations that steer an ACME challenge. */
export function solverAnnotations(spec: PlatformSpec, ingressName: string): Record<string, string> {
  const given = ingressAnnotations(spec);
  const [ingressClass, className] = [
    given[`${ACME}/http01-ingress-class`],
    given[`${ACME}/http01-ingress-ingressclassname`],
  ];
  return {
    ...(given[`${ACME}/http01-edit-in-place`] === 'true' && {
      [`${ACME}/http01-override-ingress-name`]: ingressName,
      [`${SHIM}/issue-temporary-certificate`]: 'true',
    }),
    ...(ingressClass && { [`${ACME}/http01-override-ingress-class`]: ingressClass }),
    ...(className && { [`${ACME}/http01-override-ingress-ingressclassname`]: className }),
  };
}

export function checkShimAnnotations(spec: PlatformSpec): FieldProblem[] {
  return givenFields(spec)
    .filter(({ value }) => value === undefined)
    .map(({ annotation, field }) => ({
      path: ['spec', 'edge', 'annotations', annotation],
      message: field === 'secretTemplate' ? 'must be a JSON object' : 'must be a whole number',
    }));
}

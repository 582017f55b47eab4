import { CERTIFICATE, ISSUER } from '../../../../core/foreign-types';
import type { KubeObject } from '../../../../core/objects';
import { textOf } from '../../shared/content';
import { adminUsername, edgeTlsSource, generatesAdminCertificate } from '../features';
import { ADMIN_CERTIFICATE, ADMIN_CERTIFICATE_SECRET } from '../names';
import type { Platform } from '../schema';
import { type Context, objectOf, when } from './context';

export interface IssuerRef {
  readonly name: string;
  readonly kind: string;
  readonly group?: string;
}

export const EDGE_ISSUER: IssuerRef = { name: 'ca-issuer', kind: 'Issuer' };
export const SECOND_ACME_ISSUER: IssuerRef = { name: 'acme-issuer', kind: 'Issuer' };
const ADMIN_PREFIX = 'admin-';
const ADMIN_ROLE = 'register-admin';
const ADMIN_ISSUER: IssuerRef = { name: ADMIN_PREFIX + EDGE_ISSUER.name, kind: 'Issuer' };

/** Twenty years. A CA that was issued without a duration gets this one at its next renewal. */
const CA_DURATION = '175200h';
/** Five years. */
const ADMIN_DURATION = '43800h';
/** The least that cert-manager allows. It cannot be told never to renew, and ILM would not know the new certificate. */
const ADMIN_RENEW_BEFORE = '5m';

/** Leaves the default group out, as the original does: a changed reference would have the certificate reissued. */
export function issuerRefOf({ name, kind, group }: IssuerRef): IssuerRef {
  return { name, kind, group: group && group !== 'cert-manager.io' ? group : undefined };
}

/** A self-signed CA and an Issuer that signs with it, all with `prefix` before their names. */
export function internalCa(platform: Platform, prefix = '', role?: string): KubeObject[] {
  const [root, issuer, secretName] = [`${prefix}selfsigned-issuer`, `${prefix}ca-issuer`, `${prefix}ca-keypair`];
  return [
    objectOf(platform, ISSUER, { name: root, role: role ?? root }, { selfSigned: {} }),
    objectOf(
      platform,
      CERTIFICATE,
      { name: `${prefix}ca-certificate`, role: role ?? 'ca' },
      {
        isCA: true,
        commonName: `${prefix}ca`,
        secretName,
        duration: CA_DURATION,
        // With the same key, what the CA signed before a renewal stays valid after it.
        privateKey: { algorithm: 'RSA', size: 4096, rotationPolicy: 'Never' },
        issuerRef: { name: root, kind: 'Issuer' },
      },
    ),
    objectOf(platform, ISSUER, { name: issuer, role: role ?? issuer }, { ca: { secretName } }),
  ];
}

/** What cert-manager noted on the administrator's Secret, which outlives the Certificate and the Platform. */
function notedOnSecret(context: Context, what: 'issuer-name' | 'issuer-kind' | 'common-name'): string | undefined {
  return context.secret(ADMIN_CERTIFICATE_SECRET)?.annotations?.[`cert-manager.io/${what}`];
}

function liveSpec({ certificates }: Context) {
  return certificates?.find(({ metadata }) => metadata.name === ADMIN_CERTIFICATE)?.spec;
}

/** Which of our CAs signs the administrator's certificate, if one does. Once there is a certificate, it is not changed. */
function ownAdminIssuer(context: Context): IssuerRef | undefined {
  const { spec } = context;
  if (!generatesAdminCertificate(spec) || spec.registerAdmin?.certificate?.issuerRef) return undefined;
  const noted = { name: notedOnSecret(context, 'issuer-name'), kind: notedOnSecret(context, 'issuer-kind') };
  const { name, kind } = noted.name ? noted : (liveSpec(context)?.issuerRef ?? {});
  const kept = [EDGE_ISSUER, ADMIN_ISSUER].find((own) => own.name === name && own.kind === (kind || 'Issuer'));
  return kept ?? (edgeTlsSource(spec) === 'internal' ? EDGE_ISSUER : ADMIN_ISSUER);
}

/** The Issuer for Let's Encrypt has the name of the edge's CA, unless the administrator still needs that CA. */
export function acmeIssuerRef(context: Context): IssuerRef {
  return ownAdminIssuer(context) === EDGE_ISSUER ? SECOND_ACME_ISSUER : EDGE_ISSUER;
}

/**
 * The CA that signs the administrator's certificate, in PEM. For the user's issuer, only the CA that it returns is
 * known.
 */
export function adminCa(context: Context): string | undefined {
  // Both are looked up, since the names of the Secrets to read are gathered before the issuer is known.
  const [ofEdge, ofAdmin] = ['', ADMIN_PREFIX].map((prefix) => context.secret(`${prefix}ca-keypair`)?.data);
  const issuer = ownAdminIssuer(context);
  if (!issuer) return textOf(context.secret(ADMIN_CERTIFICATE_SECRET)?.data, 'ca.crt');
  const pair = issuer === EDGE_ISSUER ? ofEdge : ofAdmin;
  return textOf(pair, 'ca.crt') || textOf(pair, 'tls.crt');
}

/** cert-manager reissues a certificate whose issuer, name or duration changes, so no default may change them. */
export function renderAdminCertificate(context: Context): KubeObject[] {
  const { platform, spec } = context;
  if (!generatesAdminCertificate(spec)) return [];
  const { issuerRef, duration } = spec.registerAdmin!.certificate!;
  const own = ownAdminIssuer(context);
  const certificate = objectOf(
    platform,
    CERTIFICATE,
    { name: ADMIN_CERTIFICATE, role: ADMIN_ROLE },
    {
      secretName: ADMIN_CERTIFICATE_SECRET,
      commonName: notedOnSecret(context, 'common-name') || adminUsername(spec),
      duration: duration ?? liveSpec(context)?.duration ?? ADMIN_DURATION,
      renewBefore: ADMIN_RENEW_BEFORE,
      usages: ['client auth', 'digital signature', 'key encipherment'],
      privateKey: { algorithm: 'RSA', size: 2048 },
      issuerRef: issuerRefOf(own ?? issuerRef!),
    },
  );
  return [
    ...when(own === ADMIN_ISSUER, ...internalCa(platform, ADMIN_PREFIX, ADMIN_ROLE)),
    ...when(own === EDGE_ISSUER && edgeTlsSource(spec) !== 'internal', ...internalCa(platform)),
    certificate,
  ];
}

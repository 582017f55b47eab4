import { issueCertificate } from '../../../../../support/upstream-operators/x509';

export const inDays = (days: number) => new Date(Date.now() + days * 864e5);
export const authority = (commonName: string, days: number, parent?) =>
  issueCertificate({ commonName, isCA: true, notAfter: inDays(days) }, parent);
export const root = authority('ca', 100);
export const admin = issueCertificate({ commonName: 'admin', notAfter: inDays(50) }, root);

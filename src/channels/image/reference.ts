export { parseReference } from '../../core/image-reference';

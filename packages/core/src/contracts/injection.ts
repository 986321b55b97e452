// Core's own tsyringe, which needs the polyfill loaded first. Plugins get the decorators from here too.
import 'reflect-metadata/lite';

export { type DependencyContainer, container, inject, injectable, instanceCachingFactory } from 'tsyringe';

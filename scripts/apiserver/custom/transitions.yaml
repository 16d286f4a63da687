# Transition rules, and the lists through which the server pairs values.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: harbours.custom.example.com}
spec:
  group: custom.example.com
  scope: Namespaced
  names: {kind: Harbour, plural: harbours}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [depth]
              x-kubernetes-validations:
                - rule: "!has(oldSelf.owner) || has(self.owner)"
                  message: the owner cannot be removed
                - rule: self.state != 'closed' || !has(self.berths) || size(self.berths) < 2
              properties:
                owner: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: self == oldSelf}]}
                depth: {type: integer, minimum: 1, maximum: 100, x-kubernetes-validations: [{rule: self >= oldSelf}]}
                state:
                  type: string
                  default: planned
                  enum: [planned, open, closed]
                  x-kubernetes-validations: [{rule: "oldSelf == 'planned' || self != 'planned'"}]
                code:
                  type: string
                  maxLength: 64
                  x-kubernetes-validations:
                    - rule: self.matches('^[a-z]+$') || oldSelf.hasValue() && oldSelf.value().size() > 3
                      optionalOldSelf: true
                fee:
                  type: integer
                  x-kubernetes-validations: [{rule: self <= oldSelf.orValue(50) * 2, optionalOldSelf: true}]
                wait: {type: string, format: duration, x-kubernetes-validations: [{rule: self == oldSelf}]}
                site:
                  type: object
                  x-kubernetes-validations: [{rule: self == oldSelf}]
                  properties:
                    coast: {type: string, default: west}
                    notes: {type: object, x-kubernetes-preserve-unknown-fields: true}
                    tugs:
                      type: array
                      maxItems: 4
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      items: {type: object, required: [name], properties: {name: {type: string}, power: {type: integer}}}
                cargo:
                  type: array
                  maxItems: 4
                  x-kubernetes-list-type: set
                  items: {type: string, maxLength: 20, pattern: "^[a-z]+$"}
                  x-kubernetes-validations: [{rule: "oldSelf.all(kind, kind in self)"}]
                berths:
                  type: array
                  maxItems: 4
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [quay, number]
                  items:
                    type: object
                    required: [number]
                    x-kubernetes-validations: [{rule: "!has(self.crane) || !self.crane || self.length > 50"}]
                    properties:
                      quay: {type: string, maxLength: 64, default: main}
                      number: {type: integer}
                      length: {type: integer, default: 60, maximum: 400, x-kubernetes-validations: [{rule: self >= oldSelf}]}
                      crane: {type: boolean}
                lights:
                  type: array
                  maxItems: 4
                  items:
                    type: object
                    required: [colour]
                    x-kubernetes-validations: [{rule: "self.colour != 'red' || has(self.side)"}]
                    properties: {colour: {type: string, enum: [red, green]}, side: {type: string, minLength: 2}}
                dues:
                  type: object
                  maxProperties: 4
                  additionalProperties: {type: integer, minimum: 0, x-kubernetes-validations: [{rule: self <= oldSelf + 10}]}
---
apiVersion: custom.example.com/v1
kind: Harbour
metadata: {name: leixoes}
spec:
  owner: city
  depth: 12
  state: open
  code: lei
  fee: 40
  wait: 90m
  site:
    coast: west
    notes: {rocks: [1, 2]}
    tugs: [{name: bull, power: 5}, {name: ox}]
  cargo: [grain, oil]
  berths: [{number: 1, length: 100, crane: true}, {quay: north, number: 1, length: 31}, {number: 2}]
  lights: [{colour: red, side: port}, {colour: green}]
  dues: {day: 5, night: 8}
---
apiVersion: custom.example.com/v1
kind: Harbour
metadata: {name: sines}
spec: {depth: 20, wait: 1h30m, site: {}, berths: [{number: 2, length: 60, crane: false}]}

# Between them, these use every part of a CRD that decides whether an object is stored.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ferries.harbour.example.com
spec:
  group: harbour.example.com
  scope: Namespaced
  names: { kind: Ferry, plural: ferries }
  versions:
    - name: v1alpha1
      served: false
      storage: false
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: { specReplicasPath: .spec.boats, statusReplicasPath: .status.boats }
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            metadata:
              type: object
              properties:
                name: { type: string, maxLength: 20 }
            status:
              type: object
              required: [boats]
              properties:
                boats: { type: integer }
            spec:
              type: object
              required: [route, fuel]
              properties:
                route: { type: string, minLength: 2, maxLength: 12, pattern: '^(?i)[[:alpha:]]+(?P<leg>-\pL+)*\z' }
                slow: { type: string, pattern: "^(a+)+$" }
                fuel: { type: string, enum: [Diesel, Battery], default: Diesel }
                boats: { type: integer, format: int32 }
                decks: { type: integer, minimum: 1, maximum: 9, exclusiveMaximum: true }
                seats: { type: integer, multipleOf: 4 }
                draught: { type: number, minimum: 0.5, maximum: 7.5 }
                fare: { type: number, multipleOf: 0.05 }
                gears: { type: number, enum: [1, 2] }
                heated: { type: boolean }
                captain: { type: string, nullable: true }
                load:
                  x-kubernetes-int-or-string: true
                  anyOf: [{ type: integer }, { type: string }]
                  pattern: ^\d+%$
                flags:
                  type: array
                  minItems: 1
                  maxItems: 3
                  x-kubernetes-list-type: set
                  items: { type: string }
                stops:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [pier, side]
                  items:
                    type: object
                    required: [pier]
                    properties:
                      pier: { type: string }
                      side: { type: string, default: port }
                      minutes: { type: integer }
                crew:
                  type: object
                  minProperties: 1
                  maxProperties: 2
                  additionalProperties: { type: integer }
                notes:
                  type: object
                  additionalProperties: true
                cargo:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    sealed:
                      type: object
                      properties:
                        by: { type: string }
                tender:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-preserve-unknown-fields: true
                ticket:
                  type: object
                  properties:
                    paper: { type: string }
                    card: { type: string }
                    free: { type: boolean }
                  oneOf: [{ required: [paper] }, { required: [card] }]
                  not: { required: [card, free] }
                beacon:
                  type: string
                  anyOf: [{ format: ipv4 }, { format: ipv6 }]
                formats:
                  type: object
                  properties:
                    uri: { type: string, format: uri }
                    email: { type: string, format: email }
                    hostname: { type: string, format: hostname }
                    ipv4: { type: string, format: ipv4 }
                    ipv6: { type: string, format: ipv6 }
                    cidr: { type: string, format: cidr }
                    mac: { type: string, format: mac }
                    uuid: { type: string, format: uuid }
                    uuid4: { type: string, format: uuid4 }
                    hexcolor: { type: string, format: hexcolor }
                    byte: { type: string, format: byte }
                    date: { type: string, format: date }
                    time: { type: string, format: date-time }
                    duration: { type: string, format: duration }
                    other: { type: string, format: semaphore }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: locks.harbour.example.com
spec:
  group: harbour.example.com
  scope: Cluster
  names: { kind: Lock, plural: locks }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - rule: "!self.metadata.name.contains('.')"
          properties:
            spec:
              type: object
              x-kubernetes-validations:
                - { rule: self.low <= self.high, message: low must not be above high, fieldPath: .low }
                - rule: "(has(self.keeper) ? 1 : 0) + (has(self.remote__dash__control) ? 1 : 0) == 1"
                - rule: "!has(self.__namespace__) || self.__namespace__.lowerAscii() == self.__namespace__"
                - rule: self.?mode.orValue('tidal') != 'manual' || has(self.keeper)
                - rule: "!has(self.sides) || self.sides == ['up', 'down']"
                - rule: "!has(self.gates) || self.gates.all(a, self.gates.exists_one(b, a.name == b.name))"
                - rule: self.high >= oldSelf.high + 1000
              properties:
                low: { type: integer, default: 1 }
                high: { type: integer }
                keeper: { type: string, nullable: true }
                remote-control: { type: boolean }
                namespace: { type: string, maxLength: 63 }
                mode: { type: string }
                sides:
                  type: array
                  maxItems: 4
                  x-kubernetes-list-type: set
                  items: { type: string, maxLength: 10 }
                gates:
                  type: array
                  maxItems: 8
                  x-kubernetes-validations:
                    - rule: self.filter(g, has(g.width)).map(g, g.width).all(w, w * 2.0 > 1.0)
                    - rule: size(self) == 0 || has(self[0].width)
                  items:
                    type: object
                    properties:
                      name: { type: string, maxLength: 20 }
                      width: { type: number }
                level:
                  x-kubernetes-int-or-string: true
                  x-kubernetes-validations:
                    - rule: "type(self) == int ? self < 100 : self.endsWith('%')"
                wait:
                  type: string
                  format: duration
                  x-kubernetes-validations: [{ rule: self >= duration('1m30s') }]
                opened:
                  type: string
                  format: date-time
                  x-kubernetes-validations: [{ rule: "self > timestamp('2000-01-01T00:00:00Z')" }]
                code:
                  type: string
                  maxLength: 64
                  x-kubernetes-validations:
                    - rule: self.matches(r'^(?i)[[:alnum:]é😀./ -]+\z')
                    - rule: self.size() >= 2 && self.trim() == self
                    - rule: self.split('/').size() <= 2 && self.indexOf('.') != 0
                    - rule: self.find('[0-9]+') != '90'
                    - rule: self.replace('-', '').substring(1) != 'b'
                address:
                  type: string
                  maxLength: 64
                  x-kubernetes-validations:
                    - rule: isIP(self) && (ip(self).family() == 6 || cidr('10.0.0.0/8').containsIP(self))
                network:
                  type: string
                  maxLength: 64
                  x-kubernetes-validations:
                    - rule: isCIDR(self) && cidr(self).prefixLength() <= 24
                site:
                  type: string
                  maxLength: 64
                  x-kubernetes-validations: [{ rule: "isURL(self) && url(self).getScheme() in ['https', '']" }]
                volume:
                  type: string
                  maxLength: 64
                  x-kubernetes-validations:
                    - rule: isQuantity(self) && quantity(self).isLessThan(quantity('1Gi'))
                depths:
                  type: array
                  maxItems: 8
                  items: { type: integer }
                  x-kubernetes-validations:
                    - rule: self.isSorted() && self.sum() < 100
                    - rule: "!sets.intersects(self, [7])"
                tolls:
                  type: object
                  maxProperties: 8
                  additionalProperties: { type: string, maxLength: 20 }
                  x-kubernetes-validations:
                    - rule: "'barge' in self && self.all(k, self[k] != '')"

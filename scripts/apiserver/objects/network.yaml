apiVersion: v1
kind: Service
metadata: {name: harbour, labels: {app: harbour}}
spec:
  selector: {app: harbour}
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  internalTrafficPolicy: Local
  ipFamilyPolicy: PreferDualStack
  ipFamilies: [IPv4, IPv6]
  ports:
    - {name: http, port: 80, targetPort: http, protocol: TCP, appProtocol: http}
    - {name: signal, port: 80, targetPort: 7000, protocol: UDP}
---
apiVersion: v1
kind: Service
metadata: {name: harbour-public, annotations: {service.kubernetes.io/topology-mode: Auto}}
spec:
  type: LoadBalancer
  selector: {app: harbour}
  externalTrafficPolicy: Local
  healthCheckNodePort: 31999
  allocateLoadBalancerNodePorts: true
  loadBalancerClass: example.com/outer
  loadBalancerSourceRanges: [192.0.2.0/24]
  externalIPs: [198.51.100.7]
  ports: [{name: https, port: 443, nodePort: 30443}, {name: http, port: 80, nodePort: 30080}]
---
apiVersion: v1
kind: Service
metadata: {name: ledger}
spec: {type: ClusterIP, clusterIP: None, publishNotReadyAddresses: true, selector: {app: ledger}, ports: [{port: 5432}]}
---
apiVersion: v1
kind: Service
metadata: {name: buoy}
spec: {type: NodePort, ports: [{port: 7000, nodePort: 30700}]}
---
apiVersion: v1
kind: Service
metadata: {name: weather}
spec: {type: ExternalName, externalName: weather.example.com}
---
apiVersion: v1
kind: Endpoints
metadata: {name: buoy}
subsets:
  - addresses: [{ip: 10.0.1.5, hostname: buoy-0, nodeName: node-1}]
    ports: [{name: signal, port: 7000, protocol: UDP}, {name: admin, port: 7001}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: buoy-1, labels: {kubernetes.io/service-name: buoy}}
addressType: IPv4
endpoints: [{addresses: [10.0.1.5], hostname: buoy-0, conditions: {ready: true}}]
ports: [{name: signal, port: 7000, protocol: UDP}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: harbour, annotations: {example.com/redirect: "true"}}
spec:
  ingressClassName: outer
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: closed}}
  tls: [{hosts: [harbour.example.com, "*.docks.example.com"], secretName: harbour-tls}]
  rules:
    - host: harbour.example.com
      http:
        paths:
          - {path: /api, pathType: Prefix, backend: {service: {name: harbour, port: {name: http}}}}
          - {path: /, pathType: Exact, backend: {service: {name: web, port: {number: 80}}}}
    - host: "*.docks.example.com"
      http: {paths: [{path: /(.*), pathType: ImplementationSpecific, backend: {service: {name: web, port: {number: 80}}}}]}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: outer}
spec:
  controller: example.com/outer
  parameters: {apiGroup: example.com, kind: Settings, name: outer, scope: Namespace, namespace: docks}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: harbour}
spec:
  podSelector: {matchLabels: {app: harbour}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - {podSelector: {matchLabels: {app: web}}, namespaceSelector: {matchExpressions: [{key: team, operator: Exists}]}}
        - {ipBlock: {cidr: 10.0.0.0/8, except: [10.9.0.0/16]}}
      ports: [{port: http}, {port: 7000, endPort: 7010, protocol: UDP}]
  egress: [{to: [{namespaceSelector: {}}], ports: [{port: 53, protocol: UDP}]}]

/** The keys that v3alpha1 declares, by kind and path under `spec`. Lists are passed through; a path not here is open. */
const DECLARED = new Map([
  [
    "AuthService",
    `add_auth_headers add_linkerd_headers allow_request_body allowed_authorization_headers allowed_request_headers
    ambassador_id auth_service circuit_breakers failure_mode_allow include_body path_prefix proto protocol_version
    stats_name status_on_error timeout_ms tls`,
  ],
  ["AuthService.circuit_breakers", "max_connections max_pending_requests max_requests max_retries priority"],
  ["AuthService.include_body", "allow_partial max_bytes"],
  ["AuthService.status_on_error", "code"],
  ["ConsulResolver", "address ambassador_id datacenter"],
  ["DevPortal", "ambassador_id content default docs naming_scheme preserve_servers search selector"],
  ["DevPortal.content", "branch dir url"],
  ["DevPortal.docs", "service timeout_ms url"],
  ["DevPortal.search", "enabled type"],
  [
    "Host",
    "acmeProvider ambassador_id hostname mappingSelector previewUrl requestPolicy selector tls tlsContext tlsSecret",
  ],
  ["Host.acmeProvider", "authority email privateKeySecret registration"],
  ["Host.acmeProvider.privateKeySecret", "name"],
  ["Host.previewUrl", "enabled type"],
  ["Host.requestPolicy", "insecure"],
  ["Host.requestPolicy.insecure", "action additionalPort"],
  [
    "Host.tls",
    `alpn_protocols ca_secret cacert_chain_file cert_chain_file cert_required cipher_suites crl_secret ecdh_curves
    max_tls_version min_tls_version private_key_file redirect_cleartext_from sni`,
  ],
  ["Host.tlsContext", "name"],
  ["Host.tlsSecret", "name namespace"],
  ["KubernetesEndpointResolver", "ambassador_id"],
  ["KubernetesServiceResolver", "ambassador_id"],
  [
    "LogService",
    `ambassador_id driver driver_config flush_interval_byte_size flush_interval_time grpc protocol_version service
    stats_name`,
  ],
  ["LogService.driver_config", "additional_log_headers"],
  ["LogService.driver_config.additional_log_headers", "during_request during_response during_trailer header_name"],
  [
    "Mapping",
    `add_linkerd_headers add_request_headers add_response_headers allow_upgrade ambassador_id auth_context_extensions
    auto_host_rewrite bypass_auth bypass_error_response_overrides case_sensitive circuit_breakers
    cluster_idle_timeout_ms cluster_max_connection_lifetime_ms cluster_tag connect_timeout_ms cors dns_type docs
    enable_ipv4 enable_ipv6 envoy_override error_response_overrides grpc headers health_checks host host_redirect
    host_regex host_rewrite hostname idle_timeout_ms keepalive labels load_balancer method method_regex modules
    outlier_detection path_redirect precedence prefix prefix_exact prefix_redirect prefix_regex priority
    query_parameters redirect_response_code regex_headers regex_query_parameters regex_redirect regex_rewrite
    remove_request_headers remove_response_headers resolver respect_dns_ttl retry_policy rewrite service shadow
    stats_name timeout_ms tls use_websocket weight`,
  ],
  ["Mapping.circuit_breakers", "max_connections max_pending_requests max_requests max_retries priority"],
  ["Mapping.cors", "credentials exposed_headers headers max_age methods origins"],
  ["Mapping.docs", "display_name ignored path timeout_ms url"],
  ["Mapping.error_response_overrides", "body on_status_code"],
  ["Mapping.error_response_overrides.body", "content_type json_format text_format text_format_source"],
  ["Mapping.error_response_overrides.body.text_format_source", "filename"],
  ["Mapping.keepalive", "idle_time interval probes"],
  ["Mapping.load_balancer", "cookie header policy source_ip"],
  ["Mapping.load_balancer.cookie", "name path ttl"],
  ["Mapping.regex_redirect", "pattern substitution"],
  ["Mapping.regex_rewrite", "pattern substitution"],
  ["Mapping.retry_policy", "num_retries per_try_timeout retry_on"],
  ["Module", "ambassador_id config"],
  [
    "RateLimitService",
    "ambassador_id domain failure_mode_deny grpc protocol_version service stats_name timeout_ms tls",
  ],
  [
    "TCPMapping",
    `address ambassador_id circuit_breakers cluster_tag enable_ipv4 enable_ipv6 host idle_timeout_ms port resolver
    service stats_name tls weight`,
  ],
  ["TCPMapping.circuit_breakers", "max_connections max_pending_requests max_requests max_retries priority"],
  [
    "TLSContext",
    `alpn_protocols ambassador_id ca_secret cacert_chain_file cert_chain_file cert_required cipher_suites crl_secret
    ecdh_curves hosts max_tls_version min_tls_version private_key_file redirect_cleartext_from secret
    secret_namespacing sni`,
  ],
  ["TracingService", "ambassador_id config custom_tags driver sampling service stats_name tag_headers"],
  [
    "TracingService.config",
    `access_token_file collector_cluster collector_endpoint collector_endpoint_version collector_hostname
    propagation_modes service_name shared_span_context trace_id_128bit`,
  ],
  ["TracingService.sampling", "client overall random"],
]);

export function declaredKeys(path: string): string[] | undefined {
  return DECLARED.get(path)?.split(/\s+/);
}

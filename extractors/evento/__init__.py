"""The UW paper's Evento: a pipeline of CRFs, each trained with a loss that leans to precision or recall."""
